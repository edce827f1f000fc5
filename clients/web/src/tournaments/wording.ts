/** Rounds, results and settings in words. */

import {
  Format,
  type FinalPlace,
  ResultKind,
  RoundKind,
  TournamentStage,
  type Pairing,
  type PairingResult,
  type Round,
  type Tournament,
} from "@pegboard/client/v1";
import { decimal, moment } from "../shell";
import {
  hasSetRounds,
  isBracket,
  isQualifying,
  settingsOf,
  type TournamentModel,
  type Settings,
  type Side,
} from "./model";
import { words } from "./words";

export const SKUNK_SPREAD = 31;

export function roundName(round: Round): string {
  if (round.kind === RoundKind.KNOCKOUT) return knockoutName(round.bracketSize);
  if (round.kind === RoundKind.TIE_BREAK) return words.tieBreak;
  return round.kind === RoundKind.MAKE_UP ? words.makeUp(round.number) : words.round(round.number);
}

export function knockoutName(places: number): string {
  return (
    { 2: words.final, 4: words.semiFinals, 8: words.quarterFinals }[places] ?? words.last(places)
  );
}

export function formatName(settings: Settings): string {
  const parts = [words.formats[settings.format]];
  if (hasSetRounds(settings)) parts.push(words.rounds(settings.rounds));
  if (isBracket(settings)) parts.push(words.bestOf(settings.bestOf));
  else if (settings.gamesPerPairing > 1) parts.push(words.gamesEach(settings.gamesPerPairing));
  if (settings.playoff) parts.push(words.thenPlayoff);
  return parts.join(", ");
}

export function stageName(tournament: Tournament): string {
  if (tournament.stage === TournamentStage.REGISTRATION) return words.notStarted;
  if (tournament.stage === TournamentStage.FINISHED) return words.finished;
  if (tournament.paused) return words.paused;
  const settings = settingsOf(tournament);
  if (settings.format === Format.ROTATION) return words.underWay;
  const isPlanned = hasSetRounds(settings) && tournament.round <= settings.rounds;
  return isPlanned
    ? words.roundOf(tournament.round, settings.rounds)
    : words.round(tournament.round);
}

/** Like `stageName`, but it tells the final from the semi-finals. */
export function progress({ tournament, latest, isFinished }: TournamentModel): string {
  const isPlayoff = latest && !isQualifying(latest) && !isFinished && !tournament.paused;
  return isPlayoff ? roundName(latest) : stageName(tournament);
}

/** A remark on a result, such as "skunk", or "" if the score says it all. */
export function remark(result: Pick<PairingResult, "kind" | "scores">, target: number): string {
  if (result.kind !== ResultKind.PLAYED) return words.kinds[result.kind];
  return target - Math.min(...result.scores) >= SKUNK_SPREAD ? words.skunk : "";
}

/** "Ana wins 121–88 (skunk)". */
export function resultSentence(
  model: TournamentModel,
  pairing: Pairing,
  result: Pick<PairingResult, "kind" | "winner" | "scores">,
): string {
  const isFirst = result.winner === pairing.entrants[0];
  const score = (isFirst ? result.scores : [...result.scores].reverse()).join("–");
  const said = result.winner ? words.wins(model.name(result.winner)) : words.bothLose;
  const more = remark(result, model.settings.target);
  return [said, score, more && `(${more})`].filter(Boolean).join(" ");
}

export function playedResult(pairing: Pairing, scores: number[]) {
  const winner = pairing.entrants[scores.indexOf(Math.max(...scores))] ?? 0;
  return { kind: ResultKind.PLAYED, winner, scores };
}

/** The figure beside a name: the score of a single game, or the number won of several. */
export function sideScore(pairing: Pairing, side: Side): string {
  if (!pairing.table) return "";
  if (pairing.gameCount > 1) {
    const hasBegun = pairing.tallies.some((tally) => tally.wins + tally.losses > 0);
    return hasBegun ? String(pairing.tallies[side]?.wins) : "";
  }
  const result = pairing.games[0]?.result;
  if (!result) return "";
  const hasWon = result.winner === pairing.entrants[side];
  return String(result.scores[side] ?? (hasWon ? words.wonLetter : words.lostLetter));
}

/** The label for an entrant who has no opponent in the round. */
export function unpairedLabel(pairing: Pairing): string {
  return pairing.winner ? words.bye : words.sitsOut;
}

/** An entrant's table on a schedule: "3*" if they deal first, and "(3)" for an extra game. */
export function seatName(pairing: Pairing | undefined, entrant: number): string {
  if (!pairing?.table) return pairing?.winner ? words.bye : "–";
  const seat = `${pairing.table}${pairing.entrants[0] === entrant ? "*" : ""}`;
  return pairing.extraFor === entrant ? `(${seat})` : seat;
}

/** "3–4". */
export function placeName({ first, last }: FinalPlace): string {
  return first === last ? String(first) : `${first}–${last}`;
}

/** A card's totals as they are spoken: "13/6 +74". */
export function spoken(card: { gamePoints?: number; wins?: number; spread?: number }): string {
  return `${card.gamePoints ?? 0}/${card.wins ?? 0} ${signed(card.spread)}`;
}

/** When a tournament starts by itself, in the viewer's own time zone. */
export function startTime({ startTime: time }: Settings): string {
  const seconds = BigInt(Math.floor(Date.parse(time) / 1000));
  const style = { weekday: "long", day: "numeric", month: "long" } as const;
  return moment(
    { seconds },
    { ...style, hour: "numeric", minute: "2-digit", timeZoneName: "short" },
  );
}

export function signed(spread: number | undefined): string {
  return decimal(spread ?? 0, 0, { signed: true }).replace("-", "−");
}
