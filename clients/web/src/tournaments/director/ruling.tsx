/** The dialog for a table's other outcomes, such as a no-show, a forfeit or a resignation. */

import { PlayerKind, ResultKind, type Pairing, type Round } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { useTask } from "../../shell";
import { Button, Choice, Dialog, Failure, Field, Form, Notice, Select } from "../../ui";
import { SIDES } from "../model";
import { useGames } from "../games";
import { useLive } from "../live";
import { resultSentence, roundName } from "../wording";
import { words as shared } from "../words";
import { ActionButton, useDirect } from "./actions";
import type { Outcome, Typed } from "./sheet";
import { words } from "./words";

const EVERY_GAME = 0;

interface Props {
  round: Round;
  pairing: Pairing;
  game?: number;
  onClose: () => void;
}

export function Ruling({ round, pairing, game: given, onClose }: Props) {
  const { model } = useLive();
  const direct = useDirect();
  const [number, setNumber] = useState(given ?? (pairing.decided ? 1 : EVERY_GAME));
  const games = useGames(pairing).value ?? [];
  const game = games[number - 1];
  const isLatest = round === model.latest || model.isOnPaper;
  const enter = (result?: Outcome) => ({
    case: "enterResults" as const,
    value: { results: [{ pairingId: pairing.id, game: number, result }] },
  });
  const task = useTask(async (result: Outcome) => {
    await direct(enter(result), resultSentence(model, pairing, result));
    onClose();
  });

  const isOnline = isLatest && round.begun && !pairing.overTheBoard && !pairing.decided;
  const arePeople = pairing.entrants.every(
    (each) => model.entrant(each)?.player?.kind === PlayerKind.PERSON,
  );
  const choices = games.map((each) => [each.number, words.gameNumber(each.number)] as const);
  return (
    <Dialog title={`${roundName(round)} · ${shared.table} ${pairing.table}`} onClose={onClose}>
      {pairing.gameCount > 1 && (
        <Select
          label={shared.game}
          value={number}
          onChange={setNumber}
          options={pairing.decided ? choices : [[EVERY_GAME, words.everyGame], ...choices]}
        />
      )}
      {game?.result ? (
        <Notice kind="warning">
          {words.replaces(resultSentence(model, pairing, game.result))}
        </Notice>
      ) : (
        isOnline && <Notice kind="warning">{words.callsOff}</Notice>
      )}
      <OutcomeForm
        key={number === EVERY_GAME}
        pairing={pairing}
        isWholePairing={number === EVERY_GAME}
        isBusy={task.isBusy}
        onSave={task.run}
      />
      <Failure error={task.error} />
      {isLatest && game?.result && (
        <ActionButton
          act={enter()}
          done={words.takenAway}
          ask={[words.takeAwayAsk, words.takeAwayWarning]}
          onDone={onClose}
        >
          {words.takeAway}
        </ActionButton>
      )}
      {isLatest && !pairing.decided && arePeople && !model.isOnPaper && (
        <ActionButton
          act={{
            case: "setVenue",
            value: {
              what: { case: "pairingId", value: pairing.id },
              overTheBoard: !pairing.overTheBoard,
            },
          }}
          done={words.moved(pairing.table)}
          ask={isOnline ? [words.toCardsAsk, words.callsOff] : undefined}
          onDone={onClose}
        >
          {pairing.overTheBoard ? words.toOnline : words.toCards}
        </ActionButton>
      )}
    </Dialog>
  );
}

function OutcomeForm(props: {
  pairing: Pairing;
  isWholePairing: boolean;
  isBusy: boolean;
  onSave: (result: Outcome) => void;
}) {
  const { model } = useLive();
  const { target } = model.settings;
  const { entrants } = props.pairing;
  const names = model.names(props.pairing);
  const [kind, setKind] = useState(ResultKind.NO_SHOW);
  const [winner, setWinner] = useState<number>();
  const [typed, setTyped] = useState<Typed>(["", ""]);
  const unplayed = [ResultKind.NO_SHOW, ResultKind.FORFEIT];
  const played = [ResultKind.RESIGNED, ResultKind.OUT_OF_TIME, ResultKind.PLAYED];
  const hasScores = played.includes(kind);
  const isChosen = winner !== undefined && !(hasScores && winner === 0);
  const isPeggedOut = (side: number) => kind === ResultKind.PLAYED && entrants[side] === winner;
  const scores = SIDES.map((side) => (isPeggedOut(side) ? target : Number(typed[side])));
  return (
    <Form
      onSubmit={() => isChosen && props.onSave({ kind, winner, scores: hasScores ? scores : [] })}
    >
      <Select
        label={words.whatHappened}
        hint={hasScores ? undefined : words.unplayedHint}
        value={kind}
        onChange={setKind}
        options={[...unplayed, ...(props.isWholePairing ? [] : played)].map((each) => [
          each,
          words.kinds[each] ?? "",
        ])}
      />
      <Choice
        label={words.whoWins}
        value={winner}
        onChange={setWinner}
        options={[
          ...SIDES.map((side) => [entrants[side], names[side]] as const),
          ...(hasScores ? [] : [[0, words.neither] as const]),
        ]}
      />
      {hasScores &&
        SIDES.filter((side) => !isPeggedOut(side)).map((side) => (
          <Field
            key={side}
            label={`${shared.score}: ${names[side]}`}
            type="number"
            min={0}
            max={target - 1}
            required
            value={typed[side]}
            onChange={(text) => setTyped(side ? [typed[0], text] : [text, typed[1]])}
          />
        ))}
      <Button submit kind="primary" disabled={!isChosen} isBusy={props.isBusy}>
        {words.saveThis}
      </Button>
    </Form>
  );
}
