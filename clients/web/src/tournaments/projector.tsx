/** For the room: large type, and pages that turn by themselves. */

import { Format, RoundKind } from "@pegboard/client/v1";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, linkForOthers, useBareScreen, useTitle } from "../shell";
import { Button, Name, QrCode } from "../ui";
import { Tree } from "./bracket";
import { byName, tables, type Chart } from "./chart";
import { useLive } from "./live";
import { Fitted, PairingsPlacard, Placard, StandingsPlacard } from "./placards";
import { Winners } from "./winners";
import { progress, roundName } from "./wording";
import { words } from "./words";

const TURN_SECONDS = 12;
const MOST_LINES = 14;
const MOST_NAMES = 2 * MOST_LINES;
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

/** Each page has one or two placards. */
function pages(chart: Chart, canJoin: boolean): VNode[][] {
  const { latest, knockout, settings } = chart;
  if (chart.isRegistering) {
    return inParts(byName(chart.active), MOST_NAMES).map((names) => [
      ...(canJoin ? [<Invitation />] : []),
      <Placard title={words.whoIsIn} lines={Math.ceil(names.length / 2)}>
        <ul class="roll">
          {names.map(({ name }) => (
            <li>
              <Fitted name={name} />
            </li>
          ))}
        </ul>
      </Placard>,
    ]);
  }
  const standings = inParts(chart.state.standings, MOST_LINES).map((part) => (
    <StandingsPlacard lines={part} />
  ));
  const places = Math.min(knockout[0]?.bracketSize ?? 0, LARGEST_TREE);
  const tree = (
    <div class="placard tree" style={{ "--lines": places }}>
      <Tree places={places} />
    </div>
  );
  if (chart.isFinished || !latest) {
    const placards = [<Winners />, ...(settings.format === Format.KNOCKOUT ? [] : standings)];
    if (places > 0 && places <= 4) return [[<Winners />, tree], ...inPairs(placards.slice(1))];
    return [...inPairs(placards), ...(places ? [[tree]] : [])];
  }
  const order = [...latest.pairings].sort((a, b) => Number(!a.table) - Number(!b.table));
  const pairings = inParts(order, MOST_LINES).map((part) => (
    <PairingsPlacard title={roundName(latest)} pairings={part} />
  ));
  const hasResults = latest.number > 1 || tables(latest).some((pairing) => pairing.decided);
  if (latest.kind !== RoundKind.KNOCKOUT)
    return inPairs([...pairings, ...(hasResults ? standings : [])]);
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

/** As few parts as will hold them, of about the same size, and always one. */
function inParts<T>(all: T[], most: number): T[][] {
  const count = Math.ceil(all.length / most) || 1;
  const size = Math.ceil(all.length / count);
  return Array.from({ length: count }, (_, part) => all.slice(part * size, (part + 1) * size));
}

function inPairs(placards: VNode[]): VNode[][] {
  return placards.length > 0 ? inParts(placards, 2) : [];
}

function fillScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else void document.documentElement.requestFullscreen();
}
