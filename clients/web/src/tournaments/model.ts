/** A tournament's state, with the queries that the screens need. */

import {
  Entry,
  Format,
  RoundKind,
  TournamentStage,
  type Entrant,
  type Pairing,
  type PairingGame,
  type Round,
  type Tournament,
  type TournamentSettings,
  type TournamentState,
} from "@pegboard/client/v1";

/** A tournament's settings as the server sends them, with every field present. */
export type Settings = {
  [Name in Exclude<keyof TournamentSettings, `$${string}`>]-?: NonNullable<
    TournamentSettings[Name]
  >;
};

export const SIDES = [0, 1] as const;
export type Side = (typeof SIDES)[number];

export class TournamentModel {
  readonly tournament: Tournament;
  readonly settings: Settings;
  readonly latest: Round | undefined;
  readonly knockout: Round[];

  constructor(readonly state: TournamentState) {
    this.tournament = state.tournament as Tournament;
    this.settings = settingsOf(this.tournament);
    this.latest = state.rounds.at(-1);
    this.knockout = state.rounds.filter((round) => round.kind === RoundKind.KNOCKOUT);
  }

  /** Applies an update, which holds only the rounds that changed. */
  after(update: TournamentState): TournamentModel {
    const rounds = [...this.state.rounds];
    for (const round of update.rounds) rounds[round.number - 1] = round;
    return new TournamentModel({ ...update, rounds: rounds.slice(0, update.tournament?.round) });
  }

  get id(): string {
    return this.tournament.id;
  }

  get isRegistering(): boolean {
    return this.tournament.stage === TournamentStage.REGISTRATION;
  }

  get isFinished(): boolean {
    return this.tournament.stage === TournamentStage.FINISHED;
  }

  /** Whether a director finished the tournament with rounds still to play. */
  get wasCutShort(): boolean {
    const { latest, settings } = this;
    if (!this.isFinished) return false;
    if (!latest || openTables(latest).length > 0) return true;
    if (latest.kind === RoundKind.KNOCKOUT) return latest.bracketSize > 2;
    const field = this.active.length;
    return settings.playoff || latest.number < (this.plannedRounds ?? field - 1 + (field % 2));
  }

  /** Whether somebody new could still enter by themselves. */
  get takesEntries(): boolean {
    return this.settings.entry !== Entry.ROSTER && !this.isFinished && this.knockout.length === 0;
  }

  get plannedRounds(): number | undefined {
    return hasSetRounds(this.settings) ? this.settings.rounds : undefined;
  }

  /** How many go on to the playoff, or 0 if there is none. */
  get qualifiers(): number {
    const { playoff, playoffSize } = this.settings;
    const quarter = Math.max(Math.ceil(this.state.standings.length / 4), 2);
    return playoff ? Math.min(playoffSize || quarter, this.active.length) : 0;
  }

  get active(): Entrant[] {
    return this.state.entrants.filter((entrant) => !entrant.withdrawn);
  }

  get you(): Entrant | undefined {
    return this.entrant(this.state.yourEntrant);
  }

  entrant(number: number | undefined): Entrant | undefined {
    return this.state.entrants[(number ?? 0) - 1];
  }

  name(number: number | undefined): string {
    return this.entrant(number)?.name ?? "";
  }

  names(pairing: Pairing): [string, string] {
    return [this.name(pairing.entrants[0]), this.name(pairing.entrants[1])];
  }
}

export function settingsOf(tournament: Tournament): Settings {
  return tournament.settings as Settings;
}

export function hasSetRounds({ format }: Settings): boolean {
  return format === Format.QUALIFYING || format === Format.SWISS;
}

export function tables(round: Round): Pairing[] {
  return round.pairings.filter((pairing) => pairing.table > 0);
}

export function openTables(round: Round): Pairing[] {
  return tables(round).filter((pairing) => !pairing.decided);
}

export function pairingOf(round: Round | undefined, entrant: number): Pairing | undefined {
  return round?.pairings.find((pairing) => pairing.entrants.includes(entrant));
}

export function nextGame(pairing: Pairing): PairingGame | undefined {
  return pairing.decided ? undefined : pairing.games.find((game) => !game.result);
}

export function isDisputed(game: PairingGame): boolean {
  return game.reports.length > 1; // Two reports that agreed would have become a result.
}

/** The players deal first in turn, except in a knockout, where the last game's loser does. */
export function firstDealer(round: Round, pairing: Pairing, game: PairingGame): number | undefined {
  const lastWinner = pairing.games[game.number - 2]?.result?.winner;
  if (round.kind === RoundKind.KNOCKOUT && lastWinner) {
    return pairing.entrants.find((number) => number !== lastWinner);
  }
  return pairing.entrants[(game.number - 1) % 2];
}

export function byName<Named extends { name: string }>(all: readonly Named[]): Named[] {
  const { compare } = new Intl.Collator(document.documentElement.lang, { numeric: true });
  return [...all].sort((a, b) => compare(a.name, b.name));
}
