/** Reporting and confirming the score of a game with real cards. */

import type { Pairing, PairingGame, ScoreReport } from "@pegboard/client/v1";
import { useEffect, useRef } from "preact/hooks";
import { useDraft, useTask } from "../shell";
import { Button, Checkbox, Choice, Failure, Field, Form, Notice, Panel } from "../ui";
import { tournaments, useLive } from "./live";
import { playedResult, resultSentence } from "./wording";
import { words } from "./words";

export function Report({ pairing, game }: { pairing: Pairing; game: PairingGame }) {
  const { model } = useLive();
  const you = model.state.yourEntrant;
  const opponent = model.name(pairing.entrants.find((number) => number !== you));
  const yours = game.reports.find((report) => report.entrant === you);
  const theirs = game.reports.find((report) => report.entrant !== you);
  const draft = `score.${model.id}.${pairing.id}.${game.number}.${you}`;
  const [isTyping, setTyping] = useDraft(draft, false);
  const task = useTask(async (scores: number[]) => {
    const request = { tournament: model.id, pairingId: pairing.id, game: game.number, scores };
    await tournaments.reportScore(request);
    setTyping(false);
  });
  const said = ({ scores }: ScoreReport) =>
    resultSentence(model, pairing, playedResult(pairing, scores));

  const title = yours && theirs ? words.dispute : theirs ? words.confirmTitle : words.reportTitle;
  const hasForm = isTyping || !(yours ?? theirs);
  return (
    <Panel title={title}>
      <div class="reports" aria-live="polite">
        {yours && (
          <p>
            <small>{words.youSay}</small> <strong>{said(yours)}</strong>
          </p>
        )}
        {theirs && (
          <p>
            <small>{words.theySay(opponent)}</small> <strong>{said(theirs)}</strong>
          </p>
        )}
      </div>
      {yours && (
        <Notice kind={theirs ? "warning" : "info"}>
          {theirs ? words.disputeAdvice : words.awaitConfirm(opponent)}
        </Notice>
      )}
      {theirs && (
        <Button
          kind={hasForm || yours ? "plain" : "primary"}
          size="large"
          isBusy={task.isBusy}
          onClick={() => task.run(theirs.scores)}
        >
          {yours ? words.acceptTheirs : words.confirm}
        </Button>
      )}
      {hasForm ? (
        <ScoreForm
          draft={draft}
          pairing={pairing}
          isBusy={task.isBusy}
          onBegin={() => setTyping(true)}
          onSend={task.run}
        />
      ) : (
        <Button disabled={task.isBusy} onClick={() => setTyping(true)}>
          {yours ? words.changeMine : words.notRight}
        </Button>
      )}
      <Failure error={task.error} />
    </Panel>
  );
}

function ScoreForm(props: {
  /** The name under which the form's draft is stored. */
  draft: string;
  pairing: Pairing;
  isBusy: boolean;
  onBegin: () => void;
  onSend: (scores: number[]) => void;
}) {
  const { model } = useLive();
  const { target } = model.settings;
  const you = model.state.yourEntrant;
  const [hasWon, setWon] = useDraft<boolean | undefined>(`${props.draft}.won`, undefined);
  const [typed, setTyped] = useDraft(`${props.draft}.typed`, "");
  const score = useRef<HTMLDivElement>(null);
  useEffect(() => score.current?.querySelector("input")?.focus(), [hasWon === undefined]);

  const choose = (choice: boolean | undefined) => {
    setWon(choice);
    props.onBegin();
  };
  const [isSpread, setSpread] = useDraft(`${props.draft}.spread`, false);
  const losers = isSpread ? target - Number(typed) : Number(typed);
  const send = () =>
    props.onSend(
      props.pairing.entrants.map((each) => ((each === you) === hasWon ? target : losers)),
    );
  return (
    <Form class="stack score-form" onSubmit={send} survivesReload>
      <Choice
        label={words.whoWon}
        value={hasWon}
        onChange={choose}
        options={[
          [true, words.iWon],
          [false, words.iLost],
        ]}
      />
      {hasWon !== undefined && (
        <div class="stack" ref={score}>
          <Field
            label={isSpread ? words.spread : hasWon ? words.theirScore : words.yourScore}
            hint={words.winnerHas(target)}
            type="number"
            inputMode="numeric"
            min={isSpread ? 1 : 0}
            max={isSpread ? target : target - 1}
            required
            value={typed}
            onChange={setTyped}
          />
          <Checkbox label={words.giveSpread} value={isSpread} onChange={setSpread} />
          <Button submit kind="primary" size="large" isBusy={props.isBusy}>
            {words.sendScore}
          </Button>
        </div>
      )}
    </Form>
  );
}
