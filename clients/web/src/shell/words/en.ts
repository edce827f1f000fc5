import type { Reason } from "@pegboard/client";

type Refusals = Partial<Record<Reason, (facts: Record<string, string | undefined>) => string>>;

const refusals = {
  INTERNAL: () => "Something went wrong in the server. Try again.",
  TOKEN_MISSING: () => "Give your name first, or sign in with a code.",
  TOKEN_UNKNOWN: () =>
    "The server no longer knows you. Give your name, or sign in with a new code.",
  TOKEN_LIMITED: () => "Your code is good only for its tournament.",
  BAD_NAME: () => "A name has 1 to 32 characters, and all of them must be visible.",
  NAME_TAKEN: ({ name = "" }) => `Somebody here is called ${name} already. Choose another name.`,
  PLAYER_NOT_FOUND: ({ player = "" }) => `Nobody here is called “${player}”. Check the spelling.`,
  MATCH_NOT_FOUND: () => "There is no such match here. Check the link.",
  CODE_NOT_FOUND: () => "That code is wrong, or has expired. Check it, or ask for a new one.",
  SEAT_TAKEN: () => "Somebody else has that seat. The lobby lists the open ones.",
  OWN_OPPONENT: () => "You cannot play against yourself. Name somebody else.",
  MATCH_NOT_FINISHED: () => "That game has not ended yet.",
  MATCH_OVER: () => "That match is over, or its invitation was withdrawn.",
  GAME_OVER: () => "That game is over.",
  NOT_YOUR_TURN: () => "It is not your turn.",
  PROMPT_SPENT: () => "That move was made already, perhaps in another window.",
  TOO_LATE: () => "That came too late: your time had run out.",
  TOURNAMENT_NOT_FOUND: () => "There is no such tournament here. Check the code or the link.",
  NOT_DIRECTOR: () => "Only the tournament’s directors may do that.",
} satisfies Refusals;

export type Worded = Record<keyof typeof refusals, unknown> & Refusals;

export const en = {
  refusals: refusals as Worded,
  guest: (number: number) => `Guest ${number}`,
  loading: "Loading…",
  close: "Close",
  cancel: "Cancel",
  more: "Show more",
  copy: "Copy the link",
  copied: "Copied",
  qrCode: "QR code of the link",
  onlyHere:
    "This link works only on this computer. To let others in, start the server with “pegboard host”.",
  offline: "The connection is lost. Trying again; your games are safe.",
  resting: "This tab is resting while you use others.",
  wake: "Wake it",
  notFound: "Nothing is here",
  goHome: "Back to the start",
  notLoaded: "This screen could not be loaded.",
  reload: "Reload",

  menu: "Main",
  skip: "Skip to the content",
  play: "Play",
  lobby: "Lobby",
  tournaments: "Tournaments",
  leaderboard: "Ratings",
  calculator: "Calculator",
  learn: "Learn",
  language: "Language",
  licences: "Licences",

  askName: "What shall we call you?",
  name: "Your name",
  nameHint: "Other players will see it. There is no password: this browser remembers you.",
  goOn: "Continue",
  signIn: "Sign in",
  code: "Have a code?",
  codeHint: "For a match, a tournament or signing in.",
  codeGo: "Go",
  codeLength: "A code has 6 characters for a match, 8 for a tournament or 10 for signing in.",
  myGames: "My games and rating",
  playAs: (name: string) => `Play as ${name}`,
  newName: "Play under a new name",
  oneTournament: "for one tournament",
  signOut: "Sign out",
  signOutWarning: (name: string) =>
    `This browser will forget ${name}. Without a sign-in code, you cannot get that name or its games back.`,
};
