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
  type Scorecard,
  type Tournament,
  type TournamentChange,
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
    this.knockout = state.rounds.filter((round) => round.bracketSize > 0);
  }

  /** Applies an update, which holds only the rounds that changed. */
  after(update: TournamentState): TournamentModel {
    const rounds = [...this.state.rounds];
    for (const round of update.rounds) rounds[round.number - 1] = round;
    return new TournamentModel({ ...update, rounds: rounds.slice(0, update.tournament?.round) });
  }

  /** Applies a change, which holds only the entrants, pairings and standings that differ. */
  afterChange(change: TournamentChange): TournamentModel {
    const { state } = this;
    const entrants = [...state.entrants];
    for (const entrant of change.entrants) entrants[entrant.number - 1] = entrant;
    const changed = new Map(change.pairings.map((pairing) => [pairing.id, pairing]));
    const rounds = state.rounds.map((round) =>
      round.pairings.some(({ id }) => changed.has(id))
        ? { ...round, pairings: round.pairings.map((each) => changed.get(each.id) ?? each) }
        : round,
    );
    const standings = change.standings.flatMap(({ line, start, count, placeChange }) =>
      line
        ? [line]
        : state.standings
            .slice(start, start + count)
            .map((old) => ({ ...old, place: old.place + placeChange })),
    );
    const { tournament, winners, finalPlaces } = change;
    const whole = { tournament, winners, finalPlaces, entrants, rounds, standings };
    return new TournamentModel({ ...state, ...whole });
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
    if (this.isOnPaper && !settings.playoff) return this.awaited.length > 0;
    if (!latest || openTables(latest).length > 0) return true;
    if (latest.bracketSize > 0) return this.state.winners.length === 0;
    const field = this.active.length;
    return settings.playoff || latest.number < (this.plannedRounds ?? field - 1 + (field % 2));
  }

  /** Whether somebody new could still enter by themselves. */
  get takesEntries(): boolean {
    return this.settings.entry !== Entry.ROSTER && this.tournament.hasRoomForLatecomer;
  }

  /** Whether every round is paired already, and players hand in cards at the end. */
  get isOnPaper(): boolean {
    return this.settings.format === Format.ROTATION && (!this.latest || isQualifying(this.latest));
  }

  /** On paper, those who have neither a card nor a result for each of their games. */
  get awaited(): Entrant[] {
    return this.active.filter(
      ({ number }) =>
        !this.card(number) && this.gamesOf(number).some(({ pairing }) => !pairing.decided),
    );
  }

  card(entrant: number): Scorecard | undefined {
    return this.state.cards.find((card) => card.entrant === entrant);
  }

  /** The qualifying games that count for an entrant, in order. A bye has the opponent 0. */
  gamesOf(entrant: number): { round: Round; pairing: Pairing; opponent: number }[] {
    return this.state.rounds.filter(isQualifying).flatMap((round) => {
      const pairing = pairingOf(round, entrant);
      if (!pairing || pairing.extraFor === entrant) return [];
      const opponent = pairing.entrants.find((number) => number !== entrant) ?? 0;
      return Array.from({ length: pairing.gameCount }, () => ({ round, pairing, opponent }));
    });
  }

  get plannedRounds(): number | undefined {
    return hasSetRounds(this.settings) ? this.settings.rounds : undefined;
  }

  /** How many go on to the playoff, or 0 if there is none. */
  get qualifiers(): number {
    return this.tournament.playoffPlaces;
  }

  /** Those who are in the playoff or, until it is drawn, would be as things stand. */
  get qualified(): Set<number> {
    const { entrants, standings } = this.state;
    if (this.knockout.length > 0) {
      return new Set(entrants.filter(({ seed }) => seed > 0).map(({ number }) => number));
    }
    const staying = standings.filter((line) => !this.entrant(line.entrant)?.withdrawn);
    const leading = staying.slice(0, this.qualifiers).filter((line) => line.tally?.wins);
    return new Set(leading.map((line) => line.entrant));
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
  return format === Format.QUALIFYING || format === Format.SWISS || format === Format.ROTATION;
}

export function isBracket({ format }: Settings): boolean {
  return format === Format.KNOCKOUT || format === Format.DOUBLE_ELIMINATION;
}

export function isQualifying({ kind }: Round): boolean {
  return kind === RoundKind.MAIN || kind === RoundKind.MAKE_UP;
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
  if (round.bracketSize > 0 && lastWinner) {
    return pairing.entrants.find((number) => number !== lastWinner);
  }
  return pairing.entrants[(game.number - 1) % 2];
}

/** The sides, with the one who deals first in the next game first. */
export function dealerFirst(round: Round, pairing: Pairing): readonly [Side, Side] {
  const game = nextGame(pairing);
  return game && firstDealer(round, pairing, game) === pairing.entrants[1] ? [1, 0] : SIDES;
}

export function byName<Named extends { name: string }>(all: readonly Named[]): Named[] {
  const { compare } = new Intl.Collator(document.documentElement.lang, { numeric: true });
  return [...all].sort((a, b) => compare(a.name, b.name));
}
