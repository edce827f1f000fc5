/** `#/replay/MATCH/GAME`: a finished game with every card, and the coach's review of it. */

import { AnalysisService, Ending, type ReviewGameResponse } from "@pegboard/client/v1";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { nameOf } from "../cards/deck";
import { namesIn } from "../matches/followed";
import { WIN_POINTS } from "../matches/skunk-points";
import { client, href, percent, useLoad, useTask } from "../shell";
import { wordGameResult } from "../table/results";
import { of } from "../table/scene";
import { GameTable } from "../table/game-table";
import { words as tableWords } from "../table/words";
import { Await, Button, Chart, Failure, Panel, saveFile, Screen, Tabs } from "../ui";
import { isWorthAMention, Slips, Splits, Verdict } from "./review";
import { reviewStepsOf } from "./steps";
import { words } from "./words";
import "./coach.css";

export function Replay({ matchId, game }: { matchId: string; game?: string }) {
  const gameNumber = /^\d{1,3}$/.test(game ?? "") ? Number(game) : 0;
  const loaded = useLoad(
    (options) =>
      Promise.all([
        client.matches.getMatch({ matchId }, options),
        client
          .service(AnalysisService)
          .reviewGame({ game: { case: "matchId", value: matchId }, gameNumber }, options),
      ]),
    [matchId, gameNumber],
  );
  const [found, review] = loaded.value ?? [];
  const match = found?.update?.match;
  const games = match?.results.map((_, index) => index + 1) ?? [];
  const shown = gameNumber || games.length;
  const save = useTask(async () => {
    const { records } = await client.matches.getRecords({ matchId });
    const record = new Blob([records[shown - 1] ?? ""], { type: "text/plain" });
    saveFile(`pegboard-${matchId}-${shown}.txt`, record);
  });

  return (
    <Screen
      title={words.replay}
      lead={match && review?.result && wordGameResult(review.result, namesIn(match))}
      actions={
        match && (
          <Button size="small" onClick={save.run}>
            {words.saveRecord}
          </Button>
        )
      }
    >
      <Failure error={save.error} />
      {games.length > 1 && (
        <Tabs
          label={words.games}
          current={href("replay", matchId, shown)}
          tabs={games.map((number) => [href("replay", matchId, number), tableWords.game(number)])}
        />
      )}
      <Await loaded={loaded}>
        {() =>
          match &&
          review && (
            <Reviewed
              key={shown}
              names={namesIn(match)}
              target={match.options?.target ?? 121}
              review={review}
              near={found.update?.seat ?? 0}
            />
          )
        }
      </Await>
    </Screen>
  );
}

export function Reviewed({
  names,
  target,
  review,
  near,
}: {
  names: ReturnType<typeof namesIn>;
  target: number;
  review: ReviewGameResponse;
  near: number;
}) {
  const { moments, decisions } = review;
  const steps = useMemo(() => reviewStepsOf(moments), [review]);
  const [place, setPlace] = useState(() =>
    Math.max(
      steps.findIndex(({ step }) => step.scene.dealNumber),
      0,
    ),
  );
  const within = (wanted: number) => Math.min(Math.max(wanted, 0), steps.length - 1);
  const moveBy = (by: number) => setPlace((now) => within(now + by));
  const goTo = (wanted: number) =>
    setPlace(within(steps.findIndex(({ moment }) => moment >= wanted)));
  const { step, moment = 0 } = steps[place] ?? {};
  const chances = moments.map(({ winningChances }) => winningChances[near] ?? 0);
  // The review's moment lasts through the show, but its verdict is shown only beside the move.
  const isTheMove = steps[place - 1]?.moment !== moment;
  const decision = isTheMove ? decisions.find((each) => each.step === moment) : undefined;

  const skunksPay = review.skunkPoints > WIN_POINTS;
  const loser = 1 - (review.result?.winner ?? 0);
  const left = moments.at(-2)?.winningChances[loser] ?? 0;
  const isForfeit = review.result !== undefined && review.result.ending !== Ending.PEGGED_OUT;
  const givenUp = isForfeit && words.givenUp(of(names, loser), percent(left));

  useLayoutEffect(() => {
    const listen = ({ key, target, altKey }: KeyboardEvent) => {
      if (altKey || (target as Element).matches("input, dialog *")) return;
      if (key === "ArrowLeft" || key === "ArrowRight") moveBy(key === "ArrowLeft" ? -1 : 1);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);

  return (
    <div class="replay">
      <div class="baize">
        <div class="table-box">
          <GameTable
            step={step}
            names={names}
            target={target}
            near={near}
            guidance={
              <p role="status">
                {decision && <Verdict decision={decision} skunksPay={skunksPay} />}
              </p>
            }
          />
        </div>
        <div class="replay-controls">
          <Button label={words.back} onClick={() => moveBy(-1)}>
            ←
          </Button>
          <input
            type="range"
            aria-label={words.step}
            aria-valuetext={`${names[step?.line?.seat ?? -1] ?? ""} ${step?.line?.text(names) ?? ""} ${step?.line?.cards?.map(nameOf).join(", ") ?? ""}`}
            min={0}
            max={steps.length - 1}
            value={place}
            onInput={(event) => setPlace(event.currentTarget.valueAsNumber)}
          />
          <Button kind="primary" label={words.forward} onClick={() => moveBy(1)}>
            →
          </Button>
        </div>
      </div>
      <div class="stack">
        <Panel
          title={words.chances}
          actions={
            <b class="chance">
              {of(names, near)} {percent(chances[moment] ?? 0)}
            </b>
          }
        >
          <Chart
            label={words.chartOf(of(names, near))}
            values={chances}
            levels={[0, 0.5, 1].map((level) => [level, percent(level)])}
            divisions={moments.flatMap((each, index) =>
              each.dealNumber === moments[index - 1]?.dealNumber ? [] : [index],
            )}
            dots={decisions
              .filter(isWorthAMention)
              .map((each) => ({ index: each.step, class: `seat-${each.seat}` }))}
            cursor={moment}
            onPick={goTo}
          />
          <Splits splits={review.splits} names={names} near={near} />
          {givenUp && <small>{givenUp}</small>}
        </Panel>
        <Panel title={words.coach}>
          {skunksPay && <small>{words.inGamePoints(review.skunkPoints)}</small>}
          <Slips
            decisions={decisions}
            names={names}
            skunksPay={skunksPay}
            current={decision}
            onPick={goTo}
          />
        </Panel>
      </div>
    </div>
  );
}
