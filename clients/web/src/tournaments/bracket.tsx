import type { Pairing } from "@pegboard/client/v1";
import { Name, Panel } from "../ui";
import { SIDES, type Chart } from "./chart";
import { useLive } from "./live";
import { knockoutName, sideScore } from "./wording";
import { words } from "./words";

export function Bracket() {
  const { chart } = useLive();
  const places = chart.knockout[0]?.bracketSize;
  const waiting = chart.qualifiers > 0 && chart.latest ? words.topGoOn(chart.qualifiers) : "";
  return (
    <Panel title={words.bracket}>
      {places ? (
        <div class="bracket-scroll" role="group" aria-label={words.bracket} tabIndex={0}>
          <Tree places={places} hasLinks />
        </div>
      ) : (
        <p class="empty">
          {words.notDrawn} {waiting}
        </p>
      )}
    </Panel>
  );
}

/** From the round with that many places to the final, including rounds not yet paired. */
export function Tree({ places, hasLinks = false }: { places: number; hasLinks?: boolean }) {
  const sizes = Array.from({ length: Math.log2(places) }, (_, depth) => places >> depth);
  return (
    <div class="bracket">
      {sizes.map((size) => (
        <section key={size}>
          <h3>{knockoutName(size)}</h3>
          <ol>
            {Array.from({ length: size / 2 }, (_, position) => (
              <li key={position}>
                <Meeting size={size} position={position} hasLink={hasLinks} />
              </li>
            ))}
          </ol>
        </section>
      ))}
    </div>
  );
}

function Meeting(props: { size: number; position: number; hasLink: boolean }) {
  const { chart, link } = useLive();
  const { size, position } = props;
  const pairing = pairingAt(chart, size, position);
  const comers = SIDES.map((side) => pairingAt(chart, 2 * size, 2 * position + side)?.winner);
  // The better seed is listed first, but each name belongs at the end of its own line.
  const isTurned = pairing?.entrants.some((number, side) => number === comers[1 - side]);
  const lines = (isTurned ? ([1, 0] as const) : SIDES).map((side) => {
    const entrant = chart.entrant(pairing ? pairing.entrants[side] : comers[side]);
    if (!entrant) return <p class="side soft">{pairing ? words.bye : "…"}</p>;
    const hasWon = pairing?.winner === entrant.number;
    return (
      <p class={`side ${hasWon ? "won" : ""} ${entrant === chart.you ? "own" : ""}`}>
        <small>{entrant.seed}</small> <Name>{entrant.name}</Name>{" "}
        <span>{pairing && sideScore(pairing, side)}</span>
        {hasWon && <i class="unseen">{words.goesThrough}</i>}
      </p>
    );
  });
  return pairing?.table && props.hasLink ? (
    <a class="meeting" href={link("games", pairing.id)}>
      {lines}
    </a>
  ) : (
    <div class="meeting">{lines}</div>
  );
}

function pairingAt(chart: Chart, size: number, position: number): Pairing | undefined {
  const round = chart.knockout.find((each) => each.bracketSize === size);
  return round?.pairings.find((pairing) => pairing.position === position);
}
