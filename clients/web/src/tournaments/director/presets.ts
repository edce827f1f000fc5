/** The server's presets, so that the form can show one before there is a tournament to ask. */

import {
  Counting,
  Entry,
  Format,
  OddField,
  PlayoffFormat,
  SeasonScoring,
} from "@pegboard/client/v1";
import type { Settings } from "../model";

const CLUB_NIGHT: Omit<Settings, "name"> = {
  season: "",
  format: Format.QUALIFYING,
  rounds: 9,
  gamesPerPairing: 1,
  playoff: false,
  playoffSize: 0,
  bestOf: 3,
  oddField: OddField.PLAY_AFTERWARDS,
  entry: Entry.CODE,
  overTheBoard: false,
  directorStartsRounds: false,
  waitSeconds: 600,
  forBots: false,
  duplicate: false,
  rated: false,
  target: 121,
  counting: Counting.AUTOMATIC,
  perMoveSeconds: 0,
  reserveSeconds: 0,
  skunkPoints: 3,
  tieBreaks: "wins, spread, plus-spread, head-to-head",
  seasonScoring: SeasonScoring.SUM,
  playoffFormat: PlayoffFormat.KNOCKOUT,
  startTime: "",
};

export const PRESETS = {
  "club-night": CLUB_NIGHT,
  "grass-roots": {
    ...CLUB_NIGHT,
    format: Format.ROTATION,
    overTheBoard: true,
    entry: Entry.ROSTER,
    seasonScoring: SeasonScoring.GRASS_ROOTS,
  },
  open: { ...CLUB_NIGHT, rounds: 12, playoff: true, entry: Entry.OPEN },
  "bot-league": {
    ...CLUB_NIGHT,
    format: Format.ROUND_ROBIN,
    gamesPerPairing: 100,
    forBots: true,
    waitSeconds: 30,
    perMoveSeconds: 30,
    reserveSeconds: 60,
  },
};

export type Preset = keyof typeof PRESETS;
