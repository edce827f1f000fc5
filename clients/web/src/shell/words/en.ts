import type { Reason } from "@pegboard/client";

type Refusals = Partial<Record<Reason, (facts: Record<string, string | undefined>) => string>>;

const refusals = {
  INTERNAL: () => "Something went wrong in the server. Try again.",
  TOKEN_MISSING: () => "Give your name first, or sign in with a code.",
  TOKEN_UNKNOWN: () => "This device is no longer signed in.",
  TOKEN_LIMITED: () =>
    "Your code is good only for its tournament. For anything else, choose your name at the top of the page, and then another player.",
  STORE_UNAVAILABLE: () => "The server cannot reach its games just now. Trying again.",
  RATE_LIMITED: ({ limit = "", retry_seconds: seconds }) => {
    const cause = {
      "address-sign-ups-an-hour": "Many people have just signed up from your network.",
      "address-joins-an-hour": "Many codes have just been tried from your network.",
      "address-analyses-an-hour": "The coach has had many questions from your network.",
      "address-uploads-an-hour": "Many tournaments and lists have just come from your network.",
      "waiting-analyses": "The coach is busy.",
    }[limit];
    const minutes = Math.round(Number(seconds) / 60);
    const when = minutes ? `in about ${minutes} min` : "in a moment";
    return `${cause ?? "The server asks this page to slow down."} This will go on by itself ${when}.`;
  },
  LIMIT_REACHED: ({ limit = "", most = "" }) =>
    ({
      "address-streams": "Too many pages are open on your network. Waiting for a place.",
      "player-streams": "You have too many pages open. Close one, and this one will go on.",
      "player-invitations": `You may have ${most} invitations open. Withdraw one first.`,
      "player-matches": `You may have ${most} matches at once. Finish one first.`,
      "player-renames": "You have used all your changes of name. Ask the server’s operator.",
    })[limit] ?? "",
  SIGN_UP_CLOSED: () => "Sign-up here is not open to everyone. Ask the server’s operator.",
  BANNED: () => "The server’s operator has banned this player.",
  NOT_OPERATOR: () => "Only the server’s operator may do that.",
  NAME_FIXED: ({ given_by: giver }) =>
    giver === "roster"
      ? "Your name is from your club’s list, so only the server’s operator can change it."
      : "The server’s operator gave you this name, and only they can change it.",
  BAD_NAME: () => "A name has 1 to 60 characters, and all of them must be visible.",
  NAME_TAKEN: ({ name = "" }) => `Somebody here is called ${name} already. Choose another name.`,
  PLAYER_NOT_FOUND: ({ player = "" }) => `Nobody here is called “${player}”. Check the spelling.`,
  MATCH_NOT_FOUND: () => "There is no such match here. Check the link.",
  CODE_NOT_FOUND: () =>
    "That code is wrong, was used already, or has expired. Check it, or ask for a new one.",
  SEAT_TAKEN: () => "Somebody else has that seat. The lobby lists the open ones.",
  OWN_OPPONENT: () => "You cannot play against yourself. Name somebody else.",
  MATCH_NOT_FINISHED: () => "That game has not ended yet.",
  MATCH_OVER: () => "That match is over, or its invitation was withdrawn.",
  GAME_OVER: () => "That game is over.",
  NOT_YOUR_TURN: () => "It is not your turn.",
  PROMPT_SPENT: () => "That move was made already, perhaps in another window.",
  TOO_LATE: () => "That came too late: your time had run out.",
  TOURNAMENT_NOT_FOUND: () => "There is no such tournament here. Check the code or the link.",
} satisfies Refusals;

export type Worded = Record<keyof typeof refusals, unknown> & Refusals;

export const en = {
  refusals: refusals as Worded,
  guest: (number: number) => `Guest ${number}`,
  loading: "Loading…",
  close: "Close",
  understood: "Understood",
  cancel: "Cancel",
  more: "Show more",
  copy: "Copy the link",
  send: "Send it…",
  copied: "Copied",
  qrCode: "QR code of the link",
  onlyHere:
    "This link works only on this computer. To let others in, start the server with “pegboard host”.",
  offline: "The connection is lost. Trying again…",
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
  houseBots: {} as Record<string, string | undefined>,
  ladders: "Bot ladders",
  leaderboard: "Ratings",
  calculator: "Calculator",
  learn: "Learn",
  language: "Language",
  licences: "Licences",

  askName: "What shall we call you?",
  name: "Your name",
  nameHint: "Other players will see it. There is no password: this browser remembers you.",
  guestHint: "Other players will see it. Your games so far stay yours.",
  signUpCode: "Sign-up code",
  signUpCodeHint: "This server takes new players by a code. Ask whoever invited you.",
  wrongSignUpCode: "That is not the sign-up code. Check it with whoever invited you.",
  signUpClosed:
    "This server takes no new players by name. Sign in with the code on your slip, or ask the organiser for one.",
  playersOnly: "Games, ratings and tournaments here are shown only to this server’s players.",
  signInCode: "Or your sign-in code",
  signInCodeAlone: "Your sign-in code",
  signInCodeHint: "From your slip, or from “Name and devices” on your other device.",
  goOn: "Continue",
  signIn: "Sign in",
  code: "Have a code?",
  codeHint: "For a match, a tournament, a ladder or signing in.",
  codeGo: "Go",
  codeLength:
    "A code has 6 characters for a match, 8 for a tournament, 9 for a ladder or 10 for signing in.",
  myGames: "My games and rating",
  playAs: (name: string) => `Play as ${name}`,
  account: "Name and devices",
  operatorDashboard: "Operator’s desk",
  anotherPlayer: "Another player on this device",
  oneTournament: "for one tournament",
  signOut: "Sign out",
  signOutWarning: (name: string) =>
    `This browser will forget ${name}. Without a sign-in code or another device, you cannot get that name or its games back.`,
  forget: (name: string) => `Forget ${name} on this device`,
  signOutReasons: {
    banned: {
      title: "You have been banned",
      detail: (name: string) =>
        `The server’s operator has banned ${name}, and any games under way were given up. If the ban is lifted, “Sign in” brings you back.`,
    },
    revoked: {
      title: "This device was signed out",
      detail: (name: string) =>
        `${name} was signed out here from another device. The games are safe. To come back, get a code from “Name and devices” there.`,
    },
    operatorReplaced: {
      title: "The operator’s code has been replaced",
      detail: (name: string) =>
        `To sign in as ${name}, enter the code that “pegboard-server operator” printed last, or run that command again.`,
    },
    replaced: {
      title: "Your code has been replaced",
      detail: (name: string) =>
        `${name} has been given a new sign-in code, which ends the old one. The games are safe. Ask the organiser for the new code.`,
    },
    unknown: {
      title: "The server no longer knows you",
      detail: (name: string) =>
        `There is no account for ${name} here. It was deleted, or the server has started afresh.`,
    },
    notSignedIn: {
      title: "This device is no longer signed in",
      detail: (name: string) =>
        `${name} was signed out here from another device, or the account is gone. To come back, enter a sign-in code.`,
    },
    deleted: {
      title: "Your account is deleted",
      detail: (name: string) => `${name} is gone from this server. Thank you for playing.`,
    },
  },

  formerPlayer: "a former player",
  notTheSignUpCode:
    "The server’s sign-up code does not go here. Give it with your name, under Sign in.",
};
