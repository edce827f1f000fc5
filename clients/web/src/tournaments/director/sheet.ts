/** Pure functions that lay a round out as lines of score boxes, and parse what is typed in them. */

import {
  ResultKind,
  type Pairing,
  type PairingGame,
  type PairingResult,
  type Round,
} from "@pegboard/client/v1";
import { SIDES, tables } from "../model";

/** The text in each side's box. */
export type Typed = [string, string];
export type Outcome = Pick<PairingResult, "kind" | "winner" | "scores">;

export interface Line {
  key: string;
  round: Round;
  pairing: Pairing;
  /** Absent if the pairing has too many games to list. */
  game?: PairingGame;
}

const LETTERS: Partial<Record<string, ResultKind>> = {
  N: ResultKind.NO_SHOW,
  F: ResultKind.FORFEIT,
};

export function linesOf(round: Round): Line[] {
  return tables(round).flatMap((pairing): Line[] => {
    if (pairing.games.length === 0) return [{ key: String(pairing.id), round, pairing }];
    const lead = Math.max(...pairing.tallies.map((tally) => tally.wins));
    const isKnockout = round.bracketSize > 0;
    const gamesNeeded = isKnockout ? Math.max((pairing.gameCount + 1) / 2 - lead, 1) : Infinity;
    const open = pairing.games
      .filter((game) => !game.result && !pairing.decided)
      .slice(0, gamesNeeded);
    return pairing.games
      .filter((game) => game.result ?? open.includes(game))
      .map((game) => ({ key: `${pairing.id}/${game.number}`, round, pairing, game }));
  });
}

/**
 * Parses a line. Only the loser's box is needed: a score, N for a no-show or F for a forfeit.
 * A spread, such as +24 or -24, can go in either box.
 */
export function read(typed: Typed, pairing: Pairing, target: number): Outcome | undefined {
  const boxes = fromSpread(
    typed.map((text) => text.trim().toUpperCase()),
    target,
  );
  const losers = SIDES.filter((side) => boxes[side] !== "" && boxes[side] !== String(target));
  const [loser, another] = losers;
  if (loser === undefined) return undefined;
  const text = boxes[loser] ?? "";
  const kind = LETTERS[text];
  if (another) return kind && boxes[another] === text ? { kind, winner: 0, scores: [] } : undefined;
  const winner = pairing.entrants[1 - loser] ?? 0;
  if (kind) return { kind, winner, scores: [] };
  if (!/^\d+$/.test(text) || Number(text) >= target) return undefined;
  const scores = SIDES.map((side) => (side === loser ? Number(text) : target));
  return { kind: ResultKind.PLAYED, winner, scores };
}

function fromSpread(boxes: string[], target: number): string[] {
  const spreads = boxes.map((text) =>
    /^[-+−]\d+$/.test(text) ? Number(text.replace("−", "-")) : 0,
  );
  const [first = 0, second = 0] = spreads;
  const isAlone = boxes.every((text, side) => !text || spreads[side]);
  if (!isAlone || !(first || second) || (first && second && first !== -second)) return boxes;
  const losers = String(target - Math.abs(first || second));
  return (first || -second) > 0 ? ["", losers] : [losers, ""];
}

/** The text that the boxes show for a saved result. */
export function written(result: Outcome | undefined, pairing: Pairing): Typed {
  const box = (side: number) => {
    if (!result || result.kind === ResultKind.UNSCORED) return "";
    const letter = result.kind === ResultKind.NO_SHOW ? "N" : "F";
    return String(result.scores[side] ?? (result.winner === pairing.entrants[side] ? "" : letter));
  };
  return [box(0), box(1)];
}

export function isBlank(typed: Typed | undefined): boolean {
  return !typed?.join("").trim();
}

export function isSame(one: Outcome | undefined, other: Outcome): boolean {
  return (
    one?.kind === other.kind &&
    one.winner === other.winner &&
    String(one.scores) === String(other.scores)
  );
}
