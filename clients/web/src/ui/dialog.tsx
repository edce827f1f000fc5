import { createContext, type ComponentChildren, type ComponentProps } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../shell/calls";
import { dialogSignals } from "../shell/cancelling";
import { route } from "../shell/router";
import { words } from "../shell/words";
import { Button } from "./button";
import { Failure, DelayNotice } from "./notices";

interface Props {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

const Dismiss = createContext((): void => undefined);

/** A modal dialog, open while it is rendered. Leaving it cancels its `cancellable` calls. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [calls] = useState(() => new AbortController());
  const dismiss = () => {
    calls.abort();
    onClose();
  };
  useLayoutEffect(() => {
    const [element, openedAt] = [dialog.current, route.peek()];
    element?.showModal();
    // The first control gets the focus, and in a long text that may be far down.
    if (element?.scrollTop) {
      element.querySelector<HTMLElement>(":scope > .dismiss")?.focus();
      element.scrollTop = 0;
    }
    dialogSignals.push(calls.signal);
    return () => {
      dialogSignals.splice(dialogSignals.indexOf(calls.signal), 1);
      // The browser's Back button cancels. An update that removes the dialog does not.
      if (route.peek() !== openedAt) calls.abort();
      element?.close(); // This gives the focus back.
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={dismiss}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        <Dismiss.Provider value={dismiss}>{children}</Dismiss.Provider>
        <DelayNotice />
      </div>
      <button type="button" class="dismiss" aria-label={words.close} onClick={dismiss}>
        ×
      </button>
    </dialog>
  );
}

/** Leaves the dialog that it is in, as Escape does. */
export function CancelButton({ text = words.cancel }: { text?: string }) {
  return <Button onClick={useContext(Dismiss)}>{text}</Button>;
}

/** Asks before something that cannot be undone. It closes once `onConfirm` has succeeded. */
export function Confirm(props: Props & { action: string; onConfirm: () => unknown }) {
  const task = useTask(async () => {
    await props.onConfirm();
    props.onClose();
  });
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      {props.children}
      <Failure error={task.error} />
      <div class="row end">
        <CancelButton />
        <Button kind="danger" isBusy={task.isBusy} onClick={task.run}>
          {props.action}
        </Button>
      </div>
    </Dialog>
  );
}

interface ConfirmButtonProps extends Omit<ComponentProps<typeof Button>, "onClick"> {
  question: string;
  /** An explanation that is shown under the question. */
  detail: ComponentChildren;
  /** The text of the confirming button. By default it is this button's text. */
  action?: string;
  onConfirm: () => unknown;
  children: string;
}

/** A button that asks for confirmation first. */
export function ConfirmButton({
  question,
  detail,
  action,
  onConfirm,
  ...button
}: ConfirmButtonProps) {
  const [isAsking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {isAsking && (
        <Confirm
          title={question}
          action={action ?? button.children}
          onConfirm={onConfirm}
          onClose={close}
        >
          <p>{detail}</p>
        </Confirm>
      )}
    </>
  );
}
