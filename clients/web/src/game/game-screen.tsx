/** The full-screen view of a match that is being played. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { namesIn, opponentIn, type Followed } from "../matches/followed";
import { hasUnsentMove } from "../matches/mine";
import { useBareScreen, useTitle } from "../shell";
import { isOffline } from "../shell/server";
import { useAbsence } from "../social/people";
import type { Step } from "../table/steps";
import { HistoryLine, GameHistory } from "../table/history";
import { GameTable } from "../table/game-table";
import { words as tableWords } from "../table/words";
import { Button } from "../ui";
import { Bar } from "./bar";
import { Clock } from "./clock";
import { Outcome } from "./outcome";
import { Playback } from "./playback";
import { tipFor, wantsTips } from "./tips";
import { useTurn } from "./turn";
import { words } from "./words";

const LINES_READ_OUT = 6;

export function GameScreen({ followed }: { followed: Followed }) {
  const { update } = followed;
  const { match, seat } = update;
  const names = namesIn(match);
  useBareScreen();
  useTitle(names.join(" – "));
  const playback = useMemo(() => new Playback(), []);
  useLayoutEffect(() => playback.receive(followed), [followed]);
  useLayoutEffect(() => () => playback.stop(), []);

  const { steps, shown } = playback.state.value;
  const [step, coming] = [steps[shown - 1], steps[shown]];
  const scene = step?.scene;
  // The opponent's discard does not count, or it would hide the cards that the player is choosing.
  const isUpToDate =
    (steps.at(-1)?.event.number ?? 0) >= update.lastEvent &&
    steps.slice(shown).every(({ event }) => event.kind.case === "discarded");
  const turn = useTurn(update, isUpToDate ? scene : undefined);
  const lines = historyOfGame(steps.slice(0, shown));

  const mover = update.view?.toMove.find((each) => each !== seat);
  const absence = useAbsence(match, seat === undefined ? undefined : opponentIn(update));
  const waiting =
    isUpToDate && mover !== undefined && (absence ?? words.waitingFor(names[mover] ?? ""));
  const unsent = isOffline.value && hasUnsentMove(update) ? words.willBeSent : undefined;
  const tip = wantsTips.value && seat !== undefined && step && tipFor(step, seat);
  const isOver = scene?.result ?? scene?.matchResult;
  const canMoveOn = coming !== undefined && (coming.waits ?? scene?.shown?.counted);
  const moveOn = canMoveOn && (
    <Button key="on" kind={coming.waits ? "primary" : "plain"} onClick={playback.next}>
      {coming.waits ? wordNext(coming) : words.skip}
    </Button>
  );

  const table = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The focused control has been removed, so the focus moves to the one that is needed next.
    if (!document.activeElement?.matches("body, main")) return;
    const wanted =
      ".near .hand button[aria-disabled=false], .number-pad input, .actions button, .outcome .primary";
    table.current?.querySelector<HTMLElement>(wanted)?.focus({ preventScroll: true });
  });

  return (
    <div class="game-screen baize">
      <Bar
        update={update}
        lines={lines}
        gamesOver={(scene?.gameNumber ?? 1) - Number(!scene?.result)}
      />
      <div class="table-box" ref={table}>
        <GameTable
          step={step}
          names={names}
          target={match.options?.target ?? 121}
          near={seat ?? 0}
          badge={(each) => <Clock followed={followed} seat={each} />}
          guidance={
            <>
              <p class={turn ? "asked" : "soft"} role="status">
                {turn?.ask ?? unsent ?? waiting}
              </p>
              {tip && <p class="tip">{tip}</p>}
            </>
          }
          controls={turn?.controls}
          actions={turn?.actions ?? moveOn}
          ending={scene && isOver && <Outcome update={update} scene={scene} moveOn={moveOn} />}
        />
      </div>
      <aside>
        <h2>{tableWords.history}</h2>
        <GameHistory lines={lines} names={names} />
      </aside>
      <div class="visually-hidden" role="log">
        {lines.slice(-LINES_READ_OUT).map((line, place, last) => (
          <p key={lines.length - last.length + place}>
            <HistoryLine line={line} names={names} />
          </p>
        ))}
      </div>
    </div>
  );
}

/** Includes the previous game, because a short clock may have hurried the player past its end. */
function historyOfGame(shown: Step[]) {
  const game = shown.at(-1)?.scene.gameNumber ?? 0;
  return shown.flatMap(({ scene, line }) => (line && scene.gameNumber >= game - 1 ? [line] : []));
}

function wordNext({ event: { kind } }: Step): string {
  if (kind.case === "handShown") return kind.value.isCrib ? words.next.crib : words.next.hand;
  if (kind.case === "gameStarted") return words.next.game;
  return kind.case === "dealt" ? words.next.deal : words.next.result;
}
