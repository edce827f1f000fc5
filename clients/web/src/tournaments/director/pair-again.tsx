import { ResultKind, type Round } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { useUnloadWarning } from "../../shell";
import { Button, Confirm, Select } from "../../ui";
import { byName, isQualifying } from "../model";
import { useLive } from "../live";
import { roundName } from "../wording";
import { words as shared } from "../words";
import { announce, useDirect } from "./actions";
import { words } from "./words";

interface Pair {
  first: number;
  second: number;
}

/** Whether it seems allowed. Only the server knows whether an online game has started. */
export function canPairAgain(round: Round): boolean {
  const games = round.pairings.flatMap((pairing) => pairing.games);
  return !games.some(
    (game) =>
      game.reports.length > 0 ||
      !!game.result?.scores.length ||
      game.result?.kind === ResultKind.UNSCORED,
  );
}

export function PairAgain({ round, onClose }: { round: Round; onClose: () => void }) {
  const { model } = useLive();
  const direct = useDirect();
  const [fixed] = useState(() =>
    round.pairings
      .filter((each) => each.fixed && each.entrants.every((n) => !model.entrant(n)?.withdrawn))
      .map(({ entrants: [first = 0, second = 0] }): Pair => ({ first, second })),
  );
  const [pairs, setPairs] = useState(fixed);
  useUnloadWarning(pairs !== fixed);
  const taken = new Set(pairs.flatMap(({ first, second }) => [first, second]));
  const field = byName(model.active);
  const [first, second] = field.filter((entrant) => !taken.has(entrant.number));

  const pairAgain = async () => {
    const { state, notes } = await direct({
      case: "pairAgain",
      value: { pairs, replacePairs: true },
    });
    const isDropped = (state?.rounds.length ?? 0) < round.number;
    announce(isDropped ? words.roundDropped(roundName(round)) : words.pairedAgain, notes);
  };
  const seat = (pair: Pair, which: keyof Pair, label: string) => (
    <Select
      label={label}
      value={pair[which]}
      onChange={(number) =>
        setPairs(pairs.map((each) => (each === pair ? { ...pair, [which]: number } : each)))
      }
      options={field
        .filter(({ number }) => number === pair[which] || !taken.has(number))
        .map(({ number, name }) => [number, name])}
    />
  );
  return (
    <Confirm
      title={words.pairAgainAsk(roundName(round))}
      action={words.pairAgain}
      onConfirm={pairAgain}
      onClose={onClose}
    >
      <p>{words.pairAgainWarning}</p>
      {pairs.map((pair) => (
        <div class="fixed-pair">
          {seat(pair, "first", shared.dealsFirst)}
          {seat(pair, "second", shared.opponent)}
          <Button
            key={pair.first} // A double tap on a reused button would remove the next pair too.
            kind="quiet"
            label={words.remove}
            onClick={() => setPairs(pairs.filter((each) => each !== pair))}
          >
            ×
          </Button>
        </div>
      ))}
      {isQualifying(round) && first && second && (
        <Button
          onClick={() => setPairs([...pairs, { first: first.number, second: second.number }])}
        >
          {words.fixPair}
        </Button>
      )}
    </Confirm>
  );
}
