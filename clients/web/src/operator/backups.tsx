import type { DailyBackup } from "@pegboard/client/v1";
import { day, decimal, useLoad, useTask } from "../shell";
import { Await, Button, Failure, Panel, saveFile, Table } from "../ui";
import { operator } from "./service";
import { words } from "./words";

const REFRESH_SECONDS = 60;

export function Backups() {
  const listed = useLoad((options) => operator.listBackups({}, options), [], REFRESH_SECONDS);
  const task = useTask(download);
  const downloadButton = (backup: DailyBackup) => (
    <Button
      size="small"
      label={`${words.download}: ${dateOf(backup)}`}
      isBusy={task.isBusy}
      onClick={() => task.run(backup.day)}
    >
      {words.download}
    </Button>
  );
  return (
    <div class="columns">
      <Panel title={words.backUpNow}>
        <p>{words.backupContents}</p>
        <div class="row">
          <Button kind="primary" isBusy={task.isBusy} onClick={() => task.run("")}>
            {words.downloadFresh}
          </Button>
        </div>
        <Failure error={task.error} />
        <p>{words.howToRestore}</p>
        <p>
          <code>pegboard-server restore FILE --store club.sqlite</code>
        </p>
      </Panel>
      <Panel title={words.dailyBackups}>
        <Await loaded={listed}>
          {({ backups, mostKept }) => (
            <>
              <p>{mostKept ? words.dailyKept(mostKept) : words.dailyOff}</p>
              {(mostKept > 0 || backups.length > 0) && (
                <Table<DailyBackup>
                  label={words.dailyBackups}
                  rows={backups}
                  rowKey={(backup) => backup.day}
                  empty={words.noDailyYet}
                  columns={[
                    { title: words.day, cell: dateOf },
                    { title: words.size, cell: sizeOf, isNumber: true },
                    { title: words.download, cell: downloadButton, isNumber: true },
                  ]}
                />
              )}
            </>
          )}
        </Await>
      </Panel>
    </div>
  );
}

async function download(day: string): Promise<void> {
  const pieces = [];
  for await (const piece of operator.downloadBackup({ day })) pieces.push(piece);
  const data = pieces.map((piece) => new Uint8Array(piece.data));
  saveFile(pieces[0]?.fileName ?? "", new Blob(data, { type: "application/octet-stream" }));
}

function dateOf(backup: DailyBackup): string {
  return day({ seconds: BigInt(new Date(`${backup.day}T12:00`).getTime() / 1000) });
}

function sizeOf(backup: DailyBackup): string {
  const kilobytes = Math.ceil(Number(backup.sizeBytes) / 1000);
  return kilobytes < 1000 ? `${kilobytes} kB` : `${decimal(kilobytes / 1000)} MB`;
}
