/** The projector view, with large type and pages that turn by themselves. */

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, linkForOthers, useBareScreen, useTitle } from "../shell";
import { Button, Name, QrCode } from "../ui";
import { isDouble, Tree } from "./bracket";
import { byName, isBracket, isQualifying, tables, type TournamentModel } from "./model";
import { useLive } from "./live";
import { Fitted, PairingsPanel, ProjectorPanel, StandingsPanel } from "./projector-panels";
import { Winners } from "./winners";
import { progress, startTime } from "./wording";
import { words } from "./words";

const TURN_SECONDS = 12;
const MOST_LINES = 14;
const MOST_NAMES = 2 * MOST_LINES;
const LARGEST_TREE = 16;
const TREE_WIDTH = 265;
const LETTERS_BESIDE_A_NAME = 9;

export function Projector() {
  const { model, code, link } = useLive();
  useBareScreen();
  useTitle(model.settings.name);
  const canJoin = model.takesEntries && code !== "";
  const all = pages(model, canJoin);
  const [turns, setTurns] = useState(0);
  const [isHeld, setHeld] = useState(false);
  const subject = `${model.tournament.stage}/${model.latest?.pairings[0]?.id ?? 0}`;
  useEffect(() => {
    setTurns(0); // A new round starts on the page with its pairings.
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
            <Name>{model.settings.name}</Name>
          </h1>
          <p class="eyebrow">
            {model.isRegistering ? words.playerCount(model.active.length) : progress(model)}
            {model.isRegistering &&
              model.settings.startTime &&
              ` · ${words.startsAt(startTime(model.settings))}`}
          </p>
        </div>
        {model.tournament.announcement && (
          <p class="announcement">
            <Name>{model.tournament.announcement}</Name>
          </p>
        )}
        {canJoin && !model.isRegistering && <Invitation />}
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

/** Each page has one or two panels. */
function pages(model: TournamentModel, canJoin: boolean): VNode[][] {
  const { latest, knockout, settings } = model;
  if (model.isRegistering) {
    return inParts(byName(model.active), MOST_NAMES).map((names) => [
      ...(canJoin ? [<Invitation />] : []),
      <ProjectorPanel title={words.whoIsIn} lines={Math.ceil(names.length / 2)}>
        <ul class="entrant-names">
          {names.map(({ name }) => (
            <li>
              <Fitted name={name} />
            </li>
          ))}
        </ul>
      </ProjectorPanel>,
    ]);
  }
  const standings = inParts(model.state.standings, MOST_LINES).map((part) => (
    <StandingsPanel lines={part} />
  ));
  const places = isDouble(model) ? 0 : Math.min(knockout[0]?.bracketSize ?? 0, LARGEST_TREE);
  // The type is as large as lets the longest name fit in each of the tree's columns.
  const seeded = model.state.entrants.filter(({ seed }) => seed > 0);
  const letters = Math.max(...seeded.map(({ name }) => name.length)) + LETTERS_BESIDE_A_NAME;
  const room = (places <= 4 ? TREE_WIDTH / 2 : TREE_WIDTH) / Math.log2(places);
  const tree = (
    <div
      class="projector-panel tree"
      style={{ "--lines": places, "--letters": letters, "--room": room }}
    >
      <Tree places={places} />
    </div>
  );
  if (model.isFinished || !latest) {
    const panels = [<Winners />, ...(isBracket(settings) ? [] : standings)];
    if (places > 0 && places <= 4) return [[<Winners />, tree], ...inPairs(panels.slice(1))];
    return [...inPairs(panels), ...(places ? [[tree]] : [])];
  }
  if (model.isOnPaper && (model.state.cards.length > 0 || hasAnyResult(model)))
    return inPairs(standings);
  if (model.isOnPaper) {
    const [first = latest] = model.state.rounds;
    return inPairs(
      inParts(first.pairings, MOST_LINES).map((part) => (
        <PairingsPanel round={first} pairings={part} />
      )),
    );
  }
  const order = [...latest.pairings].sort((a, b) => Number(!a.table) - Number(!b.table));
  const pairings = inParts(order, MOST_LINES).map((part) => (
    <PairingsPanel round={latest} pairings={part} />
  ));
  const hasResults = latest.number > 1 || tables(latest).some((pairing) => pairing.decided);
  if (isQualifying(latest) || knockout.length === 0) {
    return inPairs([...pairings, ...(hasResults ? standings : [])]);
  }
  const qualifying = settings.playoff ? inPairs(standings) : [];
  if (!places || latest.bracketSize > LARGEST_TREE) return [...inPairs(pairings), ...qualifying];
  return [...(places <= 4 ? [[...pairings, tree]] : [pairings, [tree]]), ...qualifying];
}

function hasAnyResult(model: TournamentModel): boolean {
  return model.state.rounds.some((round) => tables(round).some((pairing) => pairing.decided));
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

/**
 * Splits a list into as few parts as possible, of about equal size. There is always at least one.
 */
function inParts<T>(all: T[], most: number): T[][] {
  const count = Math.ceil(all.length / most) || 1;
  const size = Math.ceil(all.length / count);
  return Array.from({ length: count }, (_, part) => all.slice(part * size, (part + 1) * size));
}

function inPairs(panels: VNode[]): VNode[][] {
  return panels.length > 0 ? inParts(panels, 2) : [];
}

function fillScreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else void document.documentElement.requestFullscreen();
}
