/** The exports, and who did what. */

import { ExportKind, type TournamentAct } from "@pegboard/client/v1";
import { href, language, linkForOthers, useLoad, useTask } from "../shell";
import { Await, Button, Failure, Name, Panel, Table } from "../ui";
import { tournaments, useLive } from "./live";
import { words } from "./words";

export function Log() {
  const { chart } = useLive();
  const loaded = useLoad((options) => newestFirst(chart.id, options), [chart.id]);
  const refresh = (
    <Button size="small" onClick={loaded.reload}>
      {words.refresh}
    </Button>
  );
  const what = ({ actor, description }: TournamentAct) => (
    <>
      <span lang="en">{description}</span>
      <small class="under">{actor ? <Name>{actor.name}</Name> : words.byItself}</small>
    </>
  );
  return (
    <>
      <Files />
      <Panel title={words.log} actions={refresh}>
        <Await loaded={loaded}>
          {(acts) => (
            <Table
              label={words.log}
              rows={acts}
              columns={[
                { title: words.what, cell: what },
                { title: words.when, cell: when, isNumber: true },
              ]}
            />
          )}
        </Await>
      </Panel>
    </>
  );
}

export function Files() {
  const { chart } = useLive();
  const task = useTask((kind: ExportKind) => download(chart.id, kind));
  const files: [ExportKind, string[]][] = [
    [ExportKind.STANDINGS, words.standingsFile],
    [ExportKind.RESULTS, words.resultsFile],
    [ExportKind.JSON, words.jsonFile],
    [ExportKind.RECORDS, words.recordsFile],
  ];
  if (chart.state.youDirect) files.push([ExportKind.CODE_SHEET, words.codesFile]);
  return (
    <Panel title={words.files}>
      <ul class="files">
        {files.map(([kind, [name, hint]]) => (
          <li>
            <Button isBusy={task.isBusy} onClick={() => task.run(kind)}>
              {name}
            </Button>
            <small>{hint}</small>
          </li>
        ))}
      </ul>
      <Failure error={task.error} />
    </Panel>
  );
}

async function download(tournament: string, kind: ExportKind): Promise<void> {
  const pageUrl = linkForOthers(href()).replace(/\/#\/$/, "");
  const pieces = [];
  for await (const piece of tournaments.export({ tournament, kind, pageUrl })) pieces.push(piece);
  const data = pieces.map((piece) => new Uint8Array(piece.data));
  const file = URL.createObjectURL(new Blob(data, { type: pieces[0]?.contentType }));
  Object.assign(document.createElement("a"), { href: file, download: pieces[0]?.fileName }).click();
  setTimeout(() => URL.revokeObjectURL(file), 60_000); // the browser may yet ask where to save it
}

async function newestFirst(tournament: string, options: { signal: AbortSignal }) {
  const acts: TournamentAct[] = [];
  let pageToken = "";
  do {
    const page = await tournaments.listActs({ tournament, pageToken, pageSize: 100 }, options);
    acts.push(...page.acts);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return acts.reverse();
}

function when({ time }: TournamentAct): string {
  const date = new Date(Number(time?.seconds) * 1000);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "short";
  return date.toLocaleString(language.value, { dateStyle, timeStyle: "short" });
}
