import { ExportKind } from "@pegboard/client/v1";
import { href, linkForOthers, useTask } from "../shell";
import { Button, Failure, Panel, saveFile } from "../ui";
import { tournaments, useLive } from "./live";
import { words } from "./words";

export function Files() {
  const { model } = useLive();
  const task = useTask((kind: ExportKind) => download(model.id, kind));
  const files: [ExportKind, string[]][] = [
    [ExportKind.WORKBOOK, words.workbookFile],
    [ExportKind.STANDINGS, words.standingsFile],
    [ExportKind.RESULTS, words.resultsFile],
    [ExportKind.JSON, words.jsonFile],
    [ExportKind.RECORDS, words.recordsFile],
  ];
  if (model.isFinished) files.push([ExportKind.PLACES, words.placesFile]);
  if (model.tournament.seasonId) files.push([ExportKind.SEASON, words.seasonFile]);
  if (model.state.youDirect) files.push([ExportKind.CODE_SHEET, words.codesFile]);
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
  const request = { tournament, kind, pageUrl, utcOffsetMinutes: -new Date().getTimezoneOffset() };
  const pieces = [];
  for await (const piece of tournaments.export(request)) pieces.push(piece);
  const data = pieces.map((piece) => new Uint8Array(piece.data));
  saveFile(pieces[0]?.fileName ?? "", new Blob(data, { type: pieces[0]?.contentType }));
}
