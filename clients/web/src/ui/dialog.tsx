import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useTask } from "../shell/calls";
import { words } from "../shell/words";
import { Button } from "./button";
import { Failure } from "./notices";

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
