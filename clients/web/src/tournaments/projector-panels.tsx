/** The panels of the projector view. */

import type { Pairing, Round, Standing } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { dealerFirst } from "./model";
import { useLive } from "./live";
import { Interval } from "./standings";
import { unpairedLabel, roundName, sideScore, signed } from "./wording";
import { words } from "./words";

const USUAL_LETTERS = 17;

export function ProjectorPanel(props: {
  title: string;
  lines: number;
  children: ComponentChildren;
}) {
  return (
    <section class="projector-panel" style={{ "--lines": props.lines }}>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function PairingsPanel({ round, pairings }: { round: Round; pairings: Pairing[] }) {
  const { model } = useLive();
  const player = (pairing: Pairing, side: number) => (
    <td class={`entry ${pairing.table && pairing.winner === pairing.entrants[side] ? "won" : ""}`}>
      <Fitted name={model.name(pairing.entrants[side])} />
      {side === 1 && !pairing.table && <small>{unpairedLabel(pairing)}</small>}
    </td>
  );
  return (
    <ProjectorPanel title={roundName(round)} lines={pairings.length}>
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
          {pairings
            .map((pairing) => ({ pairing, sides: dealerFirst(round, pairing) }))
            .map(({ pairing, sides }) => (
              <tr key={pairing.id}>
                <td class="rank">{pairing.table || ""}</td>
                {player(pairing, sides[0])}
                <td class="result">
                  {sideScore(pairing, 0) && sides.map((side) => sideScore(pairing, side)).join("–")}
                </td>
                {player(pairing, sides[1])}
              </tr>
            ))}
        </tbody>
      </table>
    </ProjectorPanel>
  );
}

export function StandingsPanel({ lines }: { lines: Standing[] }) {
  const { model } = useLive();
  const { forBots } = model.settings;
  const { qualified } = model;
  return (
    <ProjectorPanel
      title={model.knockout.length > 0 ? words.beforePlayoff : words.standings}
      lines={lines.length}
    >
      <table class={forBots ? "" : "roomy"}>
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
              <td class={`entry ${qualified.has(line.entrant) ? "won" : ""}`}>
                <Fitted name={line.name} />
              </td>
              <td class="figure">
                <strong>{line.tally?.gamePoints}</strong>
              </td>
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
    </ProjectorPanel>
  );
}

/** Names share one size, and an unusually long one shrinks alone rather than lose its surname. */
export function Fitted({ name }: { name: string }) {
  const longest = Math.max(...useLive().model.state.entrants.map((each) => each.name.length));
  const letters = Math.max(name.length, Math.min(longest, USUAL_LETTERS));
  return (
    <bdi class="fitted" style={{ "--letters": letters }}>
      {name}
    </bdi>
  );
}
