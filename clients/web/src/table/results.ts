import { Ending, Skunk, type GameResult, type Match, type MatchResult } from "@pegboard/client/v1";
import { of, type BySeat } from "./scene";
import { words } from "./words";

/** Formats two scores, with that seat's first. */
export const wordScores = (numbers: readonly number[], seat: number) =>
  `${numbers[seat] ?? 0}–${numbers[1 - seat] ?? 0}`;

export function wordGameResult(result: GameResult, names: BySeat<string>): string {
  const [winner, loser] = [of(names, result.winner), of(names, 1 - result.winner)];
  const score = wordScores(result.scores, result.winner);
  if (result.ending === Ending.RESIGNED) return words.resigned(winner, score, loser);
  if (result.ending === Ending.OUT_OF_TIME) return words.outOfTime(winner, score);
  return `${words.peggedOut(winner, score)} ${wordSkunk(result)}`.trim();
}

export function wordMatchResult({ ending, winner, wins }: MatchResult, names: BySeat<string>) {
  if (ending === Ending.DECLINED) return words.declined;
  if (ending === Ending.NO_SHOW) return words.noShow;
  if (ending === Ending.CALLED_OFF) return words.calledOff;
  if (winner === undefined) return words.drawn(wordScores(wins, 0));
  return words.winsMatch(of(names, winner), wordScores(wins, winner));
}

/** How a finished match ended, with who declined or had gone. */
export function wordEnd(match: Match): string {
  const { seats, result, results, declinedBy, gone } = match;
  const names: BySeat<string> = [seats[0]?.player?.name ?? "", seats[1]?.player?.name ?? ""];
  if (gone !== undefined) return words.hadGone(of(names, gone));
  if (declinedBy !== undefined) {
    const said = declinedBy === 0 && !match.rematchOf ? words.withdrew : words.declinedBy;
    return `${said(of(names, declinedBy))} ${match.declineReason}`.trim();
  }
  const last = results.at(-1);
  if (last && result?.ending === Ending.OUT_OF_TIME) return wordGameResult(last, names);
  return result ? wordMatchResult(result, names) : "";
}

function wordSkunk({ skunk, target }: GameResult): string {
  if (skunk === Skunk.DOUBLE) return words.doubleSkunk;
  if (skunk === Skunk.SINGLE) return target === 61 ? words.lurch : words.skunk;
  return "";
}
