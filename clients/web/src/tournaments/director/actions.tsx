/** Sending a director's actions, and showing the server's notes on them. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { DirectRequestSchema, DirectResponse } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import type { ComponentChildren, ComponentProps } from "preact";
import { useEffect, useState } from "preact/hooks";
import { cancellable, useTask } from "../../shell";
import { words as common } from "../../shell/words";
import { Button, CancelButton, ConfirmButton, Dialog, Failure } from "../../ui";
import { tournaments, useLive } from "../live";
import { words } from "./words";

const TOAST_SECONDS = 5;

export type DirectorAction = NonNullable<MessageInitShape<typeof DirectRequestSchema>["act"]>;

const toast = signal<{ done: string; notes: string[] } | undefined>(undefined);

export function announce(done: string, notes: string[] = []): void {
  toast.value = done || notes.length > 0 ? { done, notes } : undefined;
}

/** Returns a function that sends an action. Its `done` is shown in a toast, above any notes. */
export function useDirect() {
  const { model, show } = useLive();
  return async (
    act: DirectorAction,
    done?: string,
    cancel?: AbortSignal,
  ): Promise<DirectResponse> => {
    const options = await cancellable(cancel);
    // The sheet of results asks its own question.
    const askFirst = act.case !== "enterResults";
    let answer = await tournaments.direct({ tournament: model.id, act, askFirst }, options);
    if (answer.warnings.length > 0) {
      await agreeTo(answer.warnings);
      answer = await tournaments.direct(
        { tournament: model.id, act },
        await cancellable(options.signal),
      );
    }
    show(answer.state);
    announce(done ?? "", done === undefined ? [] : answer.notes);
    return answer;
  };
}

const question = signal<{ warnings: string[]; answer: (agrees: boolean) => void } | undefined>(
  undefined,
);

/** Resolves if the director goes ahead. Otherwise it rejects, as a cancelled call does. */
function agreeTo(warnings: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const answer = (agrees: boolean) => {
      question.value = undefined;
      if (agrees) resolve();
      else reject(new DOMException("The director said no.", "AbortError"));
    };
    question.value = { warnings, answer };
  });
}

/** Asks before an action that would discard something, such as a reported score. */
export function Warnings() {
  const asked = question.value;
  useEffect(() => () => question.value?.answer(false), []);
  if (!asked) return null;
  return (
    <Dialog title={words.goAheadAsk} onClose={() => asked.answer(false)}>
      <Notes notes={asked.warnings} />
      <div class="row end">
        <CancelButton />
        <Button kind="danger" onClick={() => asked.answer(true)}>
          {words.goAhead}
        </Button>
      </div>
    </Dialog>
  );
}

/** A toast with notes stays until it is closed, because the notes may need acting on. */
export function Toast() {
  const latest = toast.value;
  useEffect(() => () => announce(""), []);
  useEffect(() => {
    if (latest?.notes.length !== 0) return;
    const timer = setTimeout(() => announce(""), TOAST_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <div class="toast" role="status">
      {latest && (
        <div class="baize">
          <div>
            <strong>{latest.done}</strong>
            <Notes notes={latest.notes} />
          </div>
          {latest.notes.length > 0 && (
            <Button size="small" onClick={() => announce("")}>
              {common.close}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li>{note}</li>
      ))}
    </ul>
  );
}

interface Props extends Pick<
  ComponentProps<typeof Button>,
  "kind" | "size" | "label" | "disabled"
> {
  act: DirectorAction;
  done: string;
  /** The question and explanation of a dialog that asks for confirmation first. */
  ask?: [question: string, detail: ComponentChildren];
  onDone?: (answer: DirectResponse) => void;
  children: string;
}

export function ActionButton({ act, done, ask, onDone, ...button }: Props) {
  const direct = useDirect();
  const run = async () => {
    const answer = await direct(act, done);
    onDone?.(answer);
  };
  const task = useTask(run);
  if (ask) return <ConfirmButton {...button} question={ask[0]} detail={ask[1]} onConfirm={run} />;
  return (
    <>
      <Button {...button} isBusy={task.isBusy} onClick={task.run} />
      <Failure error={task.error} />
    </>
  );
}

/** A button that opens a dialog. */
export function DialogButton(props: {
  text: string;
  kind?: "primary";
  dialog: (close: () => void) => ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button kind={props.kind} onClick={() => setOpen(true)}>
        {props.text}
      </Button>
      {isOpen && props.dialog(() => setOpen(false))}
    </>
  );
}
