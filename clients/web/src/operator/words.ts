import { catalogue } from "../shell";

const en = {
  howToSignIn: "This is for whoever runs the server. To get your code, run this on its machine:",
  code: "The operator’s code",
  codeHint: "Give it the same store as the server. Each new code ends the one before.",

  players: "Players",
  player: "Player",
  since: "Signed up",
  find: "Find a player",
  findHint: (count: number) =>
    `A whole name finds anyone. Part of one looks among the newest ${count}.`,
  noneFound: "Nobody has that name.",
  manage: "Manage",
  bot: "bot",
  fromRoster: "roster",
  banned: "banned",
  isBanned: "This player is banned.",
  ban: "Ban",
  banAsk: (name: string) => `Ban ${name}?`,
  banWarning:
    "They are signed out at once, give up their games under way, and leave the leaderboard. You can lift the ban later.",
  unban: "Lift the ban",
  newName: "New name",
  rename: "Rename",
  renameHint: "From then on, only you can change it.",

  matches: "Matches",
  noMatches: "None under way.",
  noInvitations: "Nobody is waiting in the lobby.",
  callOff: "Call off",
  callOffAsk: (names: string) => `Call off ${names}?`,
  callOffWarning: "The match ends with no winner, and the game under way is not rated.",
  dealtAfresh: "This is a tournament’s game, so it will be dealt afresh.",
};

// Model-translated.
const hr: typeof en = {
  howToSignIn: "Ovo je za onoga tko vodi poslužitelj. Kod dobiješ ovom naredbom na tom računalu:",
  code: "Upraviteljev kod",
  codeHint: "Naredbi daj isto spremište kao poslužitelju. Svaki novi kod poništava prethodni.",

  players: "Igrači",
  player: "Igrač",
  since: "Upis",
  find: "Pronađi igrača",
  findHint: (count) => `Cijelo ime nalazi svakoga. Dio imena traži se među najnovijih ${count}.`,
  noneFound: "Nitko se tako ne zove.",
  manage: "Uredi",
  bot: "bot",
  fromRoster: "s popisa",
  banned: "zabrana",
  isBanned: "Ovom je igraču igra zabranjena.",
  ban: "Zabrani igru",
  banAsk: (name) => `Zabraniti igru računu ${name}?`,
  banWarning:
    "Igrač se odmah odjavljuje, predaje partije u tijeku i nestaje s ljestvice. Zabranu poslije možeš ukinuti.",
  unban: "Ukini zabranu",
  newName: "Novo ime",
  rename: "Preimenuj",
  renameHint: "Nakon toga ga samo ti možeš promijeniti.",

  matches: "Mečevi",
  noMatches: "Nijedan nije u tijeku.",
  noInvitations: "U predvorju nitko ne čeka.",
  callOff: "Otkaži",
  callOffAsk: (names) => `Otkazati meč ${names}?`,
  callOffWarning: "Meč završava bez pobjednika, a partija u tijeku ne ulazi u rejting.",
  dealtAfresh: "Ovo je turnirska partija, pa će se podijeliti iznova.",
};

export const words = catalogue(en, hr);
