import { Bracket as Part, RoundKind, type Pairing } from "@pegboard/client/v1";
import { Name, Panel } from "../ui";
import { SIDES, tables, type TournamentModel } from "./model";
import { useLive } from "./live";
import { knockoutName, roundName, sideScore } from "./wording";
import { words } from "./words";

export function Bracket() {
  const { model } = useLive();
  const places = model.knockout[0]?.bracketSize;
  const waiting = model.qualifiers > 0 && model.latest ? words.topGoOn(model.qualifiers) : "";
  return (
    <Panel title={words.bracket}>
      {places ? (
        <div class="bracket-scroll" role="group" aria-label={words.bracket} tabIndex={0}>
          {isDouble(model) ? <DoubleBrackets hasLinks /> : <Tree places={places} hasLinks />}
        </div>
      ) : (
        <p class="empty">
          {words.notDrawn} {waiting}
        </p>
      )}
    </Panel>
  );
}

export function isDouble(model: TournamentModel): boolean {
  return model.knockout[0]?.kind === RoundKind.DOUBLE_ELIMINATION;
}

/** A double elimination's brackets, each with a column for every round that has been paired. */
function DoubleBrackets({ hasLinks }: { hasLinks: boolean }) {
  const { model } = useLive();
  return [Part.WINNERS, Part.LOSERS, Part.FINAL].map((part) => {
    const rounds = model.knockout
      .map((round) => ({ round, own: tables(round).filter(({ bracket }) => bracket === part) }))
      .filter(({ own }) => own.length > 0);
    return (
      rounds.length > 0 && (
        <div key={part} class="stack">
          <h3>{words.brackets[part]}</h3>
          <div class="bracket unwired">
            {rounds.map(({ round, own }) => (
              <section key={round.number}>
                <h4>{roundName(round)}</h4>
                <ol>
                  {own.map((pairing) => (
                    <li key={pairing.id}>
                      <Meeting pairing={pairing} hasLink={hasLinks} />
                    </li>
                  ))}
                </ol>
              </section>
            ))}
          </div>
        </div>
      )
    );
  });
}

/** Draws the rounds from the one of that size to the final, including those not yet paired. */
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
                <BracketPairing size={size} position={position} hasLink={hasLinks} />
              </li>
            ))}
          </ol>
        </section>
      ))}
    </div>
  );
}

function BracketPairing(props: { size: number; position: number; hasLink: boolean }) {
  const { model } = useLive();
  const { size, position, hasLink } = props;
  const advancing = SIDES.map((side) => pairingAt(model, 2 * size, 2 * position + side)?.winner);
  return <Meeting pairing={pairingAt(model, size, position)} {...{ advancing, hasLink }} />;
}

function Meeting(props: {
  pairing?: Pairing;
  advancing?: (number | undefined)[];
  hasLink: boolean;
}) {
  const { model, link } = useLive();
  const { pairing, advancing = [] } = props;
  // A pairing lists the better seed first, but each name must line up with the pairing it came
  // from.
  const isTurned = pairing?.entrants.some((number, side) => number === advancing[1 - side]);
  const lines = (isTurned ? ([1, 0] as const) : SIDES).map((side) => {
    const entrant = model.entrant(pairing ? pairing.entrants[side] : advancing[side]);
    if (!entrant) return <p class="side soft">{pairing ? words.bye : "…"}</p>;
    const hasWon = pairing?.winner === entrant.number;
    return (
      <p class={`side ${hasWon ? "won" : ""} ${entrant === model.you ? "own" : ""}`}>
        <small>{entrant.seed}</small> <Name>{entrant.name}</Name>{" "}
        <span>{pairing && sideScore(pairing, side)}</span>
        {hasWon && <i class="visually-hidden">{words.goesThrough}</i>}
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

function pairingAt(model: TournamentModel, size: number, position: number): Pairing | undefined {
  const round = model.knockout.find((each) => each.bracketSize === size);
  return round?.pairings.find((pairing) => pairing.position === position);
}
