/** The director's desk on a night on paper. */

import type { RosterPreview } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { isRefusal, useTask } from "../../shell";
import { Button, Confirm, Dialog, Failure, Name, Panel, Select } from "../../ui";
import { tournaments, useLive } from "../live";
import { isQualifying } from "../model";
import { ActionButton, announce, useDirect } from "./actions";
import { FileButton, SPREADSHEETS } from "./file-button";
import { words } from "./words";

export function Reseat({ onClose }: { onClose: () => void }) {
  const { rounds } = useLive().model.state;
  const direct = useDirect();
  const [fromRound, setFromRound] = useState(0);
  const reseat = async () => {
    if (!fromRound) throw new Error(words.chooseGame);
    await direct({ case: "pairAgain", value: { fromRound } }, words.reseated(fromRound));
  };
  return (
    <Confirm title={words.reseat} action={words.reseatNow} onConfirm={reseat} onClose={onClose}>
      <p>{words.reseatWarning}</p>
      <Select
        label={words.firstGame}
        value={fromRound}
        onChange={setFromRound}
        options={[
          [0, ""],
          ...rounds.filter(isQualifying).map(({ number }) => [number, String(number)] as const),
        ]}
      />
    </Confirm>
  );
}

export function CrossCheck() {
  const { cardProblems } = useLive().model.state;
  if (cardProblems.length === 0) return null;
  const settle = (entrants: number[]) => ({ case: "settleCards", value: { entrants } }) as const;
  return (
    <Panel title={words.crossCheck}>
      <p class="soft">{words.crossCheckAdvice}</p>
      <ul class="rows">
        {cardProblems.map(({ description, entrants, settlement }) => (
          <li key={description}>
            <p>
              {description}
              {settlement && <small class="under">{words.byTheRules(settlement)}</small>}
            </p>
            {settlement && (
              <ActionButton size="small" act={settle(entrants)} done={words.settled}>
                {words.settleIt}
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function ImportCards() {
  const { model, show } = useLive();
  const [asked, setAsked] = useState<{
    data: Uint8Array;
    fileName: string;
    preview: RosterPreview;
  }>();
  const send = async (data: Uint8Array, fileName: string, answers = {}) => {
    const request = { tournament: model.id, data, fileName, ...answers };
    setAsked(undefined);
    try {
      const done = await tournaments.importCards(request);
      show(done.state);
      announce(words.cardsEntered(done.cards), done.notes);
    } catch (error) {
      if (!isRefusal(error, "BAD_SCORECARD") || error.facts.line) throw error;
      // A roster's preview has the choices for the same two questions.
      const { preview } = await tournaments.importRoster({ ...request, dryRun: true });
      if (!preview || preview.lines.length > 0 || choices(preview).length === 0) throw error;
      setAsked({ data, fileName, preview });
    }
  };
  const choices = ({ encodings, sheets }: RosterPreview) => [
    ...encodings.map(({ encoding, sample }) => ({
      text: `${sample} (${encoding})`,
      answer: { encoding },
    })),
    ...sheets.map((sheet) => ({ text: sheet, answer: { sheet } })),
  ];
  const again = useTask(send);
  return (
    <>
      <FileButton text={words.importCards} accept={SPREADSHEETS} onFile={send} />
      <Failure error={again.error} />
      {asked && (
        <Dialog title={asked.preview.question} onClose={() => setAsked(undefined)}>
          {choices(asked.preview).map(({ text, answer }) => (
            <Button key={text} onClick={() => again.run(asked.data, asked.fileName, answer)}>
              <Name>{text}</Name>
            </Button>
          ))}
        </Dialog>
      )}
    </>
  );
}
