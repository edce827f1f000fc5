/** The form for a new match, with every option. */

import { Counting, Length, NextDealer, OnTimeout } from "@pegboard/client/v1";
import { client, needName, needPlayer, remembered, useDraft, useTask } from "../shell";
import { Button, Checkbox, Choice, Failure, Field, Form, Panel, Screen } from "../ui";
import { BotChoice } from "./bots";
import { SkunkPoints, WIN_POINTS } from "./skunk-points";
import { chosenBot, startMatch } from "./starting";
import { words } from "./words";

const OPPONENTS = ["friend", "bot", "player", "anyone"] as const;
type Opponent = (typeof OPPONENTS)[number];

const USUAL = {
  target: 121,
  counting: Counting.AUTOMATIC,
  skunkPoints: WIN_POINTS,
  length: Length.UNSPECIFIED,
  games: "3",
  firstDealer: -1,
  nextDealer: NextDealer.LOSER,
  isTimed: false,
  perMove: "30",
  reserve: "120",
  onTimeout: OnTimeout.FORFEIT,
  rated: false,
};
type Terms = typeof USUAL;

const lastTerms = remembered<Partial<Terms>>("terms", {});

export function preferRated(): void {
  lastTerms.value = { ...lastTerms.value, rated: true };
}

function optionsOf({ target, counting, length, nextDealer, onTimeout, ...terms }: Terms) {
  const [perMoveSeconds, reserveSeconds] = [Number(terms.perMove), Number(terms.reserve)];
  return {
    target,
    counting,
    skunkPoints: terms.skunkPoints,
    length,
    nextDealer,
    games: length === Length.UNSPECIFIED ? 1 : Number(terms.games),
    firstDealer: terms.rated || terms.firstDealer < 0 ? undefined : terms.firstDealer,
    clock: terms.isTimed ? { perMoveSeconds, reserveSeconds, onTimeout } : undefined,
  };
}

/** `#/new/bot`, or `#/new/player/NAME`. */
export function NewMatch({ against, name = "" }: { against?: string; name?: string }) {
  const [opponent, setOpponent] = useDraft<Opponent>(
    `opponent.${against ?? ""}`,
    OPPONENTS.find((o) => o === against) ?? "friend",
  );
  const [playerName, setPlayerName] = useDraft(`opponent-name.${name}`, name);
  const [seed, setSeed] = useDraft("seed", "");
  const terms = { ...USUAL, ...lastTerms.value };
  const bind = <Key extends keyof Terms>(key: Key) => ({
    value: terms[key],
    onChange: (value: Terms[Key]) => (lastTerms.value = { ...terms, [key]: value }),
  });
  const isPaired = opponent === "anyone";
  const takesSeed = !terms.rated && !isPaired;

  const create = useTask(() => {
    const request = { options: optionsOf(terms), rated: terms.rated };
    if (isPaired) return startMatch((options) => client.matches.quickPair(request, options));
    const seats = {
      friend: { case: "withCode", value: {} },
      bot: { case: "houseBot", value: chosenBot.value },
      player: { case: "playerName", value: playerName.trim() },
    } as const;
    const seeded = takesSeed && seed ? { seed } : {};
    return startMatch(
      (options) =>
        client.matches.createMatch({ ...request, ...seeded, opponent: seats[opponent] }, options),
      opponent === "bot" && !terms.rated ? needPlayer : needName,
    );
  });

  const isBestOf = terms.length === Length.BEST_OF;
  return (
    <Screen title={words.newMatch} isNarrow>
      <Form onSubmit={create.run} survivesReload>
        <Panel>
          <Choice
            label={words.opponent}
            hint={words.opponentHints[opponent]}
            options={OPPONENTS.map((each) => [each, words.opponents[each]] as const)}
            value={opponent}
            onChange={setOpponent}
          />
          {opponent === "bot" && <BotChoice />}
          {opponent === "player" && (
            <Field label={words.theirName} value={playerName} onChange={setPlayerName} required />
          )}
        </Panel>
        <Panel>
          <Choice
            label={words.playTo}
            options={[
              [121, "121"],
              [61, "61"],
            ]}
            {...bind("target")}
          />
          <Choice
            label={words.counting}
            hint={words.countingHints[terms.counting - 1]}
            options={[
              [Counting.AUTOMATIC, words.countings.automatic],
              [Counting.MANUAL, words.countings.manual],
              [Counting.MUGGINS, words.countings.muggins],
            ]}
            {...bind("counting")}
          />
          <SkunkPoints {...bind("skunkPoints")} />
          <Choice
            label={words.length}
            options={[
              [Length.UNSPECIFIED, words.lengths.one],
              [Length.BEST_OF, words.lengths.bestOf],
              [Length.FIXED, words.lengths.fixed],
            ]}
            {...bind("length")}
          />
          {terms.length !== Length.UNSPECIFIED && (
            <Field
              label={words.games}
              type="number"
              min={1}
              max={100}
              step={isBestOf ? 2 : 1}
              required
              {...bind("games")}
            />
          )}
          <Checkbox
            label={words.isRated}
            hint={`${words.ratedHint} ${terms.rated ? words.ratedTerms : ""}`}
            {...bind("rated")}
          />
          <Checkbox label={words.isTimed} {...bind("isTimed")} />
          {terms.isTimed && (
            <>
              <div class="pair">
                <Field
                  label={words.secondsPerMove}
                  type="number"
                  min={1}
                  required
                  {...bind("perMove")}
                />
                <Field label={words.secondsInReserve} type="number" min={0} {...bind("reserve")} />
              </div>
              <Choice
                label={words.onTimeout}
                options={[
                  [OnTimeout.FORFEIT, words.forfeit],
                  [OnTimeout.MOVE, words.movesForYou],
                ]}
                {...bind("onTimeout")}
              />
            </>
          )}
          <details>
            <summary>{words.theDeal}</summary>
            <div class="stack">
              {!terms.rated && (
                <Choice
                  label={words.firstDealer}
                  options={[
                    [-1, words.byCut],
                    [0, words.iDo],
                    [1, words.theyDo],
                  ]}
                  {...bind("firstDealer")}
                />
              )}
              <Choice
                label={words.nextDealer}
                options={[
                  [NextDealer.LOSER, words.theLoser],
                  [NextDealer.ALTERNATE, words.inTurn],
                ]}
                {...bind("nextDealer")}
              />
              {takesSeed && (
                <Field
                  label={words.seed}
                  hint={words.seedHint}
                  value={seed}
                  onChange={setSeed}
                  maxLength={256}
                />
              )}
            </div>
          </details>
        </Panel>
        <Failure error={create.error} />
        <Button kind="primary" size="large" submit isBusy={create.isBusy}>
          {words.starts[opponent]}
        </Button>
      </Form>
    </Screen>
  );
}
