import type { ComponentChildren, ComponentProps } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../shell/calls";
import { words } from "../shell/words";
import { Button } from "./button";
import { Failure, DelayNotice } from "./notices";

interface Props {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // which gives the focus back
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
        <DelayNotice />
      </div>
      <button type="button" class="dismiss" aria-label={words.close} onClick={onClose}>
        ×
      </button>
    </dialog>
  );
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
        <Button onClick={props.onClose}>{words.cancel}</Button>
        <Button kind="danger" isBusy={task.isBusy} onClick={task.run}>
          {props.action}
        </Button>
      </div>
    </Dialog>
  );
}

interface ConfirmButtonProps extends Omit<ComponentProps<typeof Button>, "onClick"> {
  question: string;
  /** What to know before answering. */
  detail: ComponentChildren;
  /** By default, the button's own text. */
  action?: string;
  onConfirm: () => unknown;
  children: string;
}

/** A button that asks first. */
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
