import { catalogue } from "../shell";

const en = {
  motto: "Fifteen two, fifteen four, and a seat for you.",
  lead: "Cribbage with a friend, a bot or the whole club. No password, and deals that you can check.",
  playBot: "Play a bot",
  playFriend: "Play a friend",
  yourTournament: "Your tournament",
  toTournament: "Go back to it",
  yourLadder: "Your ladder",
  toLadder: "Open it",
  yourMatches: "Your matches",
  yourMove: "your move",
  join: "Join in",
  lobby: "Go to the lobby",
  yourWay: "Your way",
  options: "Options",
  play: "Play",
  newHere: "New to cribbage?",
  learnLead:
    "The rules take five minutes, and the table explains each score as you play your first game.",
  learn: "Learn the game",
};

// Model-translated.
const hr: typeof en = {
  motto: "Petnaest dva, petnaest četiri, i mjesto za tebe.",
  lead: "Ubadaljka s prijateljem, botom ili cijelim klubom. Bez lozinke, uz dijeljenja koja možeš provjeriti.",
  playBot: "Igraj s botom",
  playFriend: "Igraj s prijateljem",
  yourTournament: "Tvoj turnir",
  toTournament: "Vrati se",
  yourLadder: "Tvoja ljestvica",
  toLadder: "Otvori",
  yourMatches: "Tvoji mečevi",
  yourMove: "tvoj potez",
  join: "Pridruži se",
  lobby: "U predvorje",
  yourWay: "Po tvom",
  options: "Postavke",
  play: "Igraj",
  newHere: "Prvi put igraš?",
  learnLead: "Pravila se nauče za pet minuta, a stol ti u prvoj partiji objašnjava svaki bod.",
  learn: "Nauči igru",
};

export const words = catalogue(en, hr);
