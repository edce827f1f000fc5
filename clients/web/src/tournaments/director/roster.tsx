/** Importing a roster. The director sees what was read before anybody is entered. */

import {
  RosterColumn,
  RosterLineKind,
  type RosterLine,
  type RosterPreview,
} from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { cancellable, useLoad, useTask } from "../../shell";
import { Await, Button, CancelButton, Dialog, Failure, Name, Notice, Select, Tag } from "../../ui";
import { tournaments, useLive } from "../live";
import { announce } from "./actions";
import { FileButton, SPREADSHEETS } from "./file-button";
import { words } from "./words";

interface Upload {
  data: Uint8Array;
  fileName: string;
}

interface Answers {
  encoding: string;
  sheet: string;
  columns: Record<number, RosterColumn>;
  skipLines: number[];
  keepLines: number[];
  whoIs: Record<string, string>;
}

const NO_ANSWERS: Answers = {
  encoding: "",
  sheet: "",
  columns: {},
  skipLines: [],
  keepLines: [],
  whoIs: {},
};
const COLUMNS = [
  RosterColumn.IGNORED,
  RosterColumn.NAME,
  RosterColumn.FIRST_NAME,
  RosterColumn.LAST_NAME,
  RosterColumn.SURNAME_FIRST,
  RosterColumn.MEMBER_NUMBER,
  RosterColumn.SEED,
  RosterColumn.PARTNER,
  RosterColumn.STATUS,
] as const;
const MOST_SOUND_LINES = 300;

export function ImportRoster() {
  const [upload, setUpload] = useState<Upload>();
  const take = (data: Uint8Array, fileName: string) => setUpload({ data, fileName });
  return (
    <>
      <FileButton text={words.importRoster} accept={SPREADSHEETS} onFile={take} />
      {upload && <Preview upload={upload} onClose={() => setUpload(undefined)} />}
    </>
  );
}

function Preview({ upload, onClose }: { upload: Upload; onClose: () => void }) {
  const { model, show } = useLive();
  const [answers, setAnswers] = useState(NO_ANSWERS);
  const request = { tournament: model.id, ...upload, ...answers };
  // The last preview stays in view while the next is fetched.
  const loaded = useLoad(async (options) => {
    const { preview } = await tournaments.importRoster({ ...request, dryRun: true }, options);
    return { preview: preview as RosterPreview, answers };
  }, []);
  const answer = (more: Partial<Answers>) => {
    setAnswers({ ...answers, ...more });
    loaded.reload();
  };
  const task = useTask(async () => {
    const done = await tournaments.importRoster(request, await cancellable());
    show(done.state);
    announce(words.imported(done.entered.length), done.notes);
    onClose();
  });
  const lines = loaded.value?.preview.lines ?? [];
  const count = (kind: RosterLineKind) => lines.filter((line) => line.kind === kind).length;
  const [fresh, doubts] = [count(RosterLineKind.NEW), count(RosterLineKind.IN_DOUBT)];
  const entering = fresh + count(RosterLineKind.MEMBER);
  const isReady = loaded.value?.answers === answers && doubts === 0 && entering > 0;
  return (
    <Dialog title={upload.fileName} onClose={onClose}>
      <Await loaded={loaded}>
        {({ preview }) => (
          <>
            <FileQuestion preview={preview} onAnswer={answer} />
            {preview.columns.length > 0 && (
              <Lines preview={preview} answers={answers} onAnswer={answer} />
            )}
            {!preview.question && (
              <p role="status">{words.rosterSummary(entering, fresh, doubts)}</p>
            )}
          </>
        )}
      </Await>
      <Failure error={task.error} />
      <div class="row end">
        <CancelButton />
        <Button kind="primary" disabled={!isReady} isBusy={task.isBusy} onClick={task.run}>
          {words.enterThem(entering)}
        </Button>
      </div>
    </Dialog>
  );
}

type OnAnswer = (more: Partial<Answers>) => void;

function FileQuestion({ preview, onAnswer }: { preview: RosterPreview; onAnswer: OnAnswer }) {
  const { question, encodings, sheets, sheet } = preview;
  return (
    <>
      {question && <Notice kind="warning">{question}</Notice>}
      <div class="row">
        {encodings.map(({ encoding, sample }) => (
          <Button key={encoding} onClick={() => onAnswer({ encoding })}>
            <Name>{sample}</Name> <small>{encoding}</small>
          </Button>
        ))}
      </div>
      {sheets.length > 1 && (
        <Select
          label={words.sheet}
          value={sheet}
          onChange={(chosen) => onAnswer({ ...NO_ANSWERS, sheet: chosen })}
          options={[...(sheet ? [] : [""]), ...sheets].map((each) => [each, each])}
        />
      )}
    </>
  );
}

function Lines(props: { preview: RosterPreview; answers: Answers; onAnswer: OnAnswer }) {
  const { preview, answers, onAnswer } = props;
  const width = Math.max(...preview.lines.map((line) => line.cells.length));
  const columns = preview.columns.slice(0, width);
  const shown = preview.lines.filter((line, index) => index < MOST_SOUND_LINES || line.question);
  const choose = (number: number, column: RosterColumn) => {
    const others = Object.entries(answers.columns).filter(
      ([, held]) => held !== column || held === RosterColumn.IGNORED,
    );
    onAnswer({ columns: { ...Object.fromEntries(others), [number]: column } });
  };
  const skip = (line: number, isIn: boolean) =>
    onAnswer({
      skipLines: isIn
        ? answers.skipLines.filter((each) => each !== line)
        : [...answers.skipLines, line],
    });
  return (
    <div class="table roster" role="group" aria-label={words.whatWasRead} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">{words.line}</th>
            {columns.map((column, index) => (
              <th scope="col">
                <Select
                  label={words.column(index + 1)}
                  value={column}
                  onChange={(chosen) => choose(index + 1, chosen)}
                  options={COLUMNS.map((each) => [each, words.columns[each]])}
                />
              </th>
            ))}
            <th scope="col">{words.readAs}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((line) => {
            const isSkipped = answers.skipLines.includes(line.line);
            const isOut = line.kind === RosterLineKind.LEFT_OUT && !preview.question;
            return (
              <tr
                key={line.line}
                class={line.question ? "marked" : isOut || isSkipped ? "soft" : ""}
              >
                <td>
                  <label class="checkbox">
                    <input
                      type="checkbox"
                      aria-label={`${words.line} ${line.line}`}
                      checked={!isSkipped && !isOut}
                      disabled={isOut && !isSkipped}
                      onChange={() => skip(line.line, isSkipped)}
                    />
                    {line.line}
                  </label>
                </td>
                {columns.map((column, index) => (
                  <td class={column === RosterColumn.IGNORED ? "soft" : ""}>
                    <Name>{line.cells[index]}</Name>
                  </td>
                ))}
                <td>
                  {!preview.question && (
                    <Outcome line={line} answers={answers} onAnswer={onAnswer} />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Outcome({
  line,
  answers,
  onAnswer,
}: {
  line: RosterLine;
  answers: Answers;
  onAnswer: OnAnswer;
}) {
  const is = (member: string) =>
    onAnswer({ whoIs: { ...answers.whoIs, [line.nameInDoubt]: member } });
  if (!line.question) {
    return (
      <>
        <Name>{[line.name, line.partner].filter(Boolean).join(" & ")}</Name>{" "}
        <Tag kind={line.kind === RosterLineKind.NEW ? "good" : undefined}>
          {words.lineKinds[line.kind]}
        </Tag>
      </>
    );
  }
  return (
    <>
      <p>{line.question}</p>
      <div class="row">
        {line.candidates.map(({ id, label, memberNumber }) => (
          <Button key={id} size="small" onClick={() => is(id)}>
            {words.itIs(memberNumber ? `${label} #${memberNumber}` : label)}
          </Button>
        ))}
        {line.nameInDoubt && (
          <Button size="small" onClick={() => is("new")}>
            {words.newPerson}
          </Button>
        )}
        {line.canBeKept && (
          <Button
            size="small"
            onClick={() => onAnswer({ keepLines: [...answers.keepLines, line.line] })}
          >
            {words.keepLine}
          </Button>
        )}
        <Button
          size="small"
          onClick={() => onAnswer({ skipLines: [...answers.skipLines, line.line] })}
        >
          {words.leaveOut}
        </Button>
      </div>
    </>
  );
}
