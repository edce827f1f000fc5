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

  backups: "Backups",
  backUpNow: "Back up now",
  backupContents:
    "A backup is one file with every player, game and tournament. Keep one on another device, and keep it private: it holds sign-in codes and the cards of games under way.",
  downloadFresh: "Download a backup",
  howToRestore: "To restore one into a new store, run:",
  dailyBackups: "Daily backups",
  dailyKept: (count: number) =>
    `The server makes one on each day that it runs, on its own disk, and keeps up to ${count}.`,
  dailyOff: "This server makes no daily backups.",
  noDailyYet: "There is none yet.",
  day: "Day",
  size: "Size",
  download: "Download",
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

  backups: "Kopije",
  backUpNow: "Sigurnosna kopija",
  backupContents:
    "Sigurnosna kopija je jedna datoteka sa svim igračima, partijama i turnirima. Jednu čuvaj na drugom uređaju i nikome je ne daj: u njoj su kodovi za prijavu i karte partija u tijeku.",
  downloadFresh: "Preuzmi kopiju",
  howToRestore: "Kopiju vraćaš u novo spremište ovom naredbom:",
  dailyBackups: "Dnevne kopije",
  dailyKept: (count) =>
    `Poslužitelj svakog dana kad radi sprema kopiju na svoj disk i čuva ih najviše ${count}.`,
  dailyOff: "Ovaj poslužitelj ne radi dnevne kopije.",
  noDailyYet: "Još nema nijedne.",
  day: "Dan",
  size: "Veličina",
  download: "Preuzmi",
};

export const words = catalogue(en, hr);
