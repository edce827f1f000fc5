import { useRef } from "preact/hooks";
import { useTask } from "../../shell";
import { Button, Failure } from "../../ui";
import { words } from "./words";

export const SPREADSHEETS = ".csv,.xlsx,.xls,.ods,.tsv,.txt";

const MOST_MEGABYTES = 4;

export function FileButton(props: {
  text: string;
  accept: string;
  onFile: (data: Uint8Array, name: string) => unknown;
}) {
  const input = useRef<HTMLInputElement>(null);
  const task = useTask(async (file: File) => {
    if (!file.size) throw new Error(words.emptyFile);
    if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(words.tooLarge(MOST_MEGABYTES));
    await props.onFile(new Uint8Array(await file.arrayBuffer()), file.name);
  });
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    if (file) task.run(file);
    currentTarget.value = ""; // This lets the same file be chosen again once it is corrected.
  };
  return (
    <>
      <input ref={input} type="file" hidden accept={props.accept} onChange={take} />
      <Button isBusy={task.isBusy} onClick={() => input.current?.click()}>
        {props.text}
      </Button>
      <Failure error={task.error} />
    </>
  );
}
