/** A match under way, filling the screen. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { namesIn, type Followed } from "../matches/followed";
import { useBareScreen, useTitle } from "../shell";
import type { Beat } from "../table/beats";
import { Said, Story } from "../table/story";
import { Tableau } from "../table/tableau";
import { words as tableWords } from "../table/words";
import { Button } from "../ui";
import { Bar } from "./bar";
import { Clock } from "./clock";
import { Outcome } from "./outcome";
import { Teller } from "./teller";
import { tipFor, wantsTips } from "./tips";
import { useTurn } from "./turn";
import { words } from "./words";

const LINES_READ_OUT = 6;

export function Sitting({ followed }: { followed: Followed }) {
  const { update } = followed;
  const { match, seat } = update;
  const names = namesIn(match);
  useBareScreen();
  useTitle(names.join(" – "));
  const teller = useMemo(() => new Teller(), []);
  useLayoutEffect(() => teller.hear(followed), [followed]);
  useLayoutEffect(() => () => teller.stop(), []);

  const { beats, told } = teller.state.value;
  const [beat, coming] = [beats[told - 1], beats[told]];
  const scene = beat?.scene;
  // The opponent may lay away while the player is choosing, which must not take the cards away.
  const isUpToDate =
    (beats.at(-1)?.event.number ?? 0) >= update.lastEvent &&
    beats.slice(told).every(({ event }) => event.kind.case === "discarded");
  const turn = useTurn(update, isUpToDate ? scene : undefined);
  const lines = storyOfGame(beats.slice(0, told));

  const mover = update.view?.toMove.find((each) => each !== seat);
  const waiting = isUpToDate && mover !== undefined && words.waitingFor(names[mover] ?? "");
  const tip = wantsTips.value && seat !== undefined && beat && tipFor(beat, seat);
  const isOver = scene?.result ?? scene?.matchResult;
  const canMoveOn = coming !== undefined && (coming.waits ?? scene?.shown?.counted);
  const moveOn = canMoveOn && (
    <Button key="on" kind={coming.waits ? "primary" : "plain"} onClick={teller.next}>
      {coming.waits ? wordNext(coming) : words.skip}
    </Button>
  );

  const table = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // What had the focus has gone from the table, so the keyboard goes to what is wanted next.
    if (!document.activeElement?.matches("body, main")) return;
    const wanted =
      ".near .hand button[aria-disabled=false], .pad input, .actions button, .outcome .primary";
    table.current?.querySelector<HTMLElement>(wanted)?.focus({ preventScroll: true });
  });

  return (
    <div class="sitting baize">
      <Bar update={update} lines={lines} />
      <div class="table-box" ref={table}>
        <Tableau
          beat={beat}
          names={names}
          target={match.options?.target ?? 121}
          near={seat ?? 0}
          badge={(each) => <Clock followed={followed} seat={each} />}
          guidance={
            <>
              <p class={turn ? "asked" : "soft"} role="status">
                {turn?.ask ?? waiting}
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
        <h2>{tableWords.story}</h2>
        <Story lines={lines} names={names} />
      </aside>
      <div class="unseen" role="log">
        {lines.slice(-LINES_READ_OUT).map((line, place, last) => (
          <p key={lines.length - last.length + place}>
            <Said line={line} names={names} />
          </p>
        ))}
      </div>
    </div>
  );
}

/** With the game before it, whose end a short clock may have hurried past. */
function storyOfGame(told: Beat[]) {
  const game = told.at(-1)?.scene.gameNumber ?? 0;
  return told.flatMap(({ scene, line }) => (line && scene.gameNumber >= game - 1 ? [line] : []));
}

function wordNext({ event: { kind } }: Beat): string {
  if (kind.case === "handShown") return kind.value.isCrib ? words.next.crib : words.next.hand;
  if (kind.case === "gameStarted") return words.next.game;
  return kind.case === "dealt" ? words.next.deal : words.next.result;
}
