/** For the room: large type, and pages that turn by themselves. */

import { Format, RoundKind, type Pairing, type Standing } from "@pegboard/client/v1";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, linkForOthers, useBareScreen, useTitle } from "../shell";
import { Button, Name, QrCode } from "../ui";
import { Tree } from "./bracket";
import { byName, SIDES, type Chart } from "./chart";
import { useLive } from "./live";
import { Interval } from "./standings";
import { Winners } from "./winners";
import { aloneName, progress, roundName, sideScore, signed } from "./wording";
import { words } from "./words";

const TURN_SECONDS = 12;
const MOST_LINES = 14;
const MOST_NAMES = 39;
const LARGEST_TREE = 16;

export function Projector() {
  const { chart, code, link } = useLive();
  useBareScreen();
  useTitle(chart.settings.name);
  const canJoin = chart.takesEntries && code !== "";
  const all = pages(chart, canJoin);
  const [turns, setTurns] = useState(0);
  const [isHeld, setHeld] = useState(false);
  const subject = `${chart.tournament.stage}/${chart.latest?.pairings[0]?.id ?? 0}`;
  useEffect(() => {
    setTurns(0); // a new round's pairings come first
    if (isHeld) return;
    const timer = setInterval(() => setTurns((last) => last + 1), TURN_SECONDS * 1000);
    return () => clearInterval(timer);
  }, [subject, isHeld]);
  const shown = turns % all.length;

  return (
    <div class="projector baize">
      <header>
        <div>
          <h1>
            <Name>{chart.settings.name}</Name>
          </h1>
          <p class="eyebrow">
            {chart.isRegistering ? words.playerCount(chart.active.length) : progress(chart)}
          </p>
        </div>
        {canJoin && !chart.isRegistering && <Invitation />}
      </header>
      <div class="page" key={shown}>
        {all[shown]}
      </div>
      <footer class="row between">
        <span>{all.length > 1 && words.pageOf(shown + 1, all.length)}</span>
        <span class="row">
          {all.length > 1 && (
            <Button kind="quiet" size="small" onClick={() => setHeld(!isHeld)}>
              {isHeld ? words.turnPages : words.holdPage}
            </Button>
          )}
          {document.fullscreenEnabled && (
            <Button kind="quiet" size="small" onClick={fillScreen}>
              {words.fullScreen}
            </Button>
          )}
          <Button kind="quiet" size="small" href={link()}>
            {words.back}
          </Button>
        </span>
      </footer>
    </div>
  );
}

/** Each page has one or two boards. */
function pages(chart: Chart, canJoin: boolean): VNode[][] {
  const { latest, knockout, settings } = chart;
  if (chart.isRegistering) {
    return inParts(byName(chart.active), MOST_NAMES).map((names) => [
      ...(canJoin ? [<Invitation />] : []),
      <Board title={words.whoIsIn} lines={Math.ceil(names.length / 3)}>
        <ul class="roll">
          {names.map(({ name }) => (
            <li>
              <Name>{name}</Name>
            </li>
          ))}
        </ul>
      </Board>,
    ]);
  }
  const standings = inParts(chart.state.standings, MOST_LINES).map((part) => (
    <StandingsBoard lines={part} />
  ));
  const places = Math.min(knockout[0]?.bracketSize ?? 0, LARGEST_TREE);
  const tree = (
    <div class="board tree" style={{ "--lines": places }}>
      <Tree places={places} />
    </div>
  );
  if (chart.isFinished || !latest) {
    const boards = [<Winners />, ...(settings.format === Format.KNOCKOUT ? [] : standings)];
    if (places > 0 && places <= 4) return [[<Winners />, tree], ...inPairs(boards.slice(1))];
    return [...inPairs(boards), ...(places ? [[tree]] : [])];
  }
  const order = [...latest.pairings].sort((a, b) => Number(!a.table) - Number(!b.table));
  const pairings = inParts(order, MOST_LINES).map((part) => (
    <PairingsBoard title={roundName(latest)} pairings={part} />
  ));
  if (latest.kind !== RoundKind.KNOCKOUT) return inPairs([...pairings, ...standings]);
  if (latest.bracketSize > LARGEST_TREE) return inPairs(pairings);
  return places <= 4 ? [[...pairings, tree]] : [pairings, [tree]];
}

function Invitation() {
  const { code } = useLive();
  return (
    <section class="invitation">
      <QrCode text={linkForOthers(href("t", code))} />
      <div>
        <h2>{words.scanToJoin}</h2>
        <p class="soft">{linkForOthers("").replace(/^http:\/\/|\/$/g, "")}</p>
        <p class="entry-code">{code}</p>
      </div>
    </section>
  );
}

function Board(props: { title: string; lines: number; children: ComponentChildren }) {
  return (
    <section class="board" style={{ "--lines": props.lines }}>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

function PairingsBoard({ title, pairings }: { title: string; pairings: Pairing[] }) {
  const { chart } = useLive();
  const player = (pairing: Pairing, side: number) => (
    <td class={`name ${pairing.table && pairing.winner === pairing.entrants[side] ? "won" : ""}`}>
      <Name>{chart.name(pairing.entrants[side])}</Name>
      {side === 1 && !pairing.table && <em class="soft">{aloneName(pairing)}</em>}
    </td>
  );
  return (
    <Board title={title} lines={pairings.length}>
      <table>
        <thead>
          <tr>
            <th class="rank">{words.table}</th>
            <th>{words.dealsFirst}</th>
            <th class="result">{words.score}</th>
            <th>{words.opponent}</th>
          </tr>
        </thead>
        <tbody>
          {pairings.map((pairing) => (
            <tr key={pairing.id}>
              <td class="rank">{pairing.table || ""}</td>
              {player(pairing, 0)}
              <td class="result">
                {sideScore(pairing, 0) && SIDES.map((side) => sideScore(pairing, side)).join("–")}
              </td>
              {player(pairing, 1)}
            </tr>
          ))}
        </tbody>
      </table>
    </Board>
  );
}

function StandingsBoard({ lines }: { lines: Standing[] }) {
  const { chart } = useLive();
  const { forBots } = chart.settings;
  const isInReach = (line: Standing) => line.place <= chart.qualifiers && line.tally?.wins;
  return (
    <Board
      title={chart.knockout.length > 0 ? words.beforePlayoff : words.standings}
      lines={lines.length}
    >
      <table>
        <thead>
          <tr>
            <th class="rank">#</th>
            <th>{words.player}</th>
            <th class="figure">{words.points}</th>
            {!forBots && <th class="figure">{words.wonLost}</th>}
            <th class={forBots ? "range" : "figure"}>{forBots ? words.winRate : words.spread}</th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.entrant}>
              <td class="rank">{line.place}</td>
              <td class={`name ${isInReach(line) ? "won" : ""}`}>
                <Name>{line.name}</Name>
              </td>
              <td class="figure points">{line.tally?.gamePoints}</td>
              {!forBots && (
                <td class="figure">
                  {line.tally?.wins}–{line.tally?.losses}
                </td>
              )}
              <td class={forBots ? "range" : "figure"}>
                {forBots ? <Interval line={line} /> : signed(line.tally?.spread)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Board>
  );
}

/** As few parts as will hold them, of about the same size, and always one. */
function inParts<T>(all: T[], most: number): T[][] {
  const count = Math.ceil(all.length / most) || 1;
  const size = Math.ceil(all.length / count);
  return Array.from({ length: count }, (_, part) => all.slice(part * size, (part + 1) * size));
}

function inPairs(boards: VNode[]): VNode[][] {
  return boards.length > 0 ? inParts(boards, 2) : [];
}

function fillScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else void document.documentElement.requestFullscreen();
}
