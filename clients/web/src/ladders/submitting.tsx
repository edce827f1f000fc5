import type { Ladder } from "@pegboard/client/v1";
import { useRef } from "preact/hooks";
import { goLater, href, me, useTask } from "../shell";
import { Button, Failure, Panel } from "../ui";
import { ladders } from "./service";
import { words } from "./words";

const MOST_BYTES = 4 * 2 ** 20;
const MOST_FILES = 1000;
const LEFT_OUT = /\/(\.git|\.venv|__pycache__)\//;

export function Submitting({ ladder, reload }: { ladder: Ladder; reload: () => void }) {
  const [oneFile, folder] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const submit = useTask(async (chosen: File[]) => {
    const size = chosen.reduce((total, file) => total + file.size, 0);
    if (size > MOST_BYTES || chosen.length > MOST_FILES) throw new Error(words.tooLarge);
    const goOn = goLater();
    const read = async (file: File) => new Uint8Array(await file.arrayBuffer());
    const files: Record<string, Uint8Array> = {};
    for (const file of chosen)
      if (file.webkitRelativePath) files[file.webkitRelativePath] = await read(file);
    const alone = chosen.find((file) => !file.webkitRelativePath);
    const sent = alone ? { fileName: alone.name, data: await read(alone) } : { files };
    await ladders.submitBot({ ladderId: ladder.id, ...sent });
    goOn(href("ladder", ladder.id, me.value?.id ?? ""));
    reload();
  });
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const chosen = [...(currentTarget.files ?? [])];
    if (chosen[0]) submit.run(chosen.filter((file) => !LEFT_OUT.test(file.webkitRelativePath)));
    currentTarget.value = "";
  };
  return (
    <Panel title={words.yourBot}>
      <input ref={oneFile} type="file" hidden onChange={take} />
      <input ref={folder} type="file" hidden onChange={take} {...{ webkitdirectory: true }} />
      <div class="row">
        <Button kind="primary" isBusy={submit.isBusy} onClick={() => oneFile.current?.click()}>
          {words.submitFile}
        </Button>
        <Button isBusy={submit.isBusy} onClick={() => folder.current?.click()}>
          {words.submitFolder}
        </Button>
      </div>
      <Failure error={submit.error} />
      <small>{words.submitHint}</small>
    </Panel>
  );
}
