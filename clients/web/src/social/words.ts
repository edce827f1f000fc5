import { Phrase } from "@pegboard/client/v1";
import { catalogue, plural } from "../shell";

const en = {
  phrases: [
    [Phrase.HELLO, "Hello!"],
    [Phrase.GOOD_LUCK, "Good luck!"],
    [Phrase.NICE_HAND, "Nice hand!"],
    [Phrase.ONE_MOMENT, "One moment, please."],
    [Phrase.GOOD_GAME, "Good game!"],
    [Phrase.THANKS, "Thanks!"],
  ] as [Phrase, string][],
  talk: "Table talk",
  message: "Your message",
  send: "Send",
  mute: "Hide what opponents say",
  wrote: "Your opponent has written to you.",
  open: "Open",
  block: "Block",
  unblock: "Unblock",
  blockAsk: (name: string) => `Block ${name}?`,
  blockDetail:
    "Neither of you can invite the other, be paired or talk. A tournament may still pair you.",
  blocked: "Blocked players",
  renamed: (name: string) => `The server’s operator has changed your name to ${name}.`,
  announced: "From the director",
  online: "online",
  offline: "offline",
  isOffline: (name: string) => `${name} is offline. The invitation waits for them.`,
  gone: (name: string) => `${name} is offline.`,
  willLose: "They lose if their clock runs out.",
  willBeMovedFor: "When their clock runs out, a move is made for them.",
  willEnd: (days: number) =>
    `The match ends after ${plural(days, { one: "day", other: "days" })} with no move.`,
  whoIsHere: "Who is here",
  search: "Search for a player",
  nobodyFound: "Nobody has such a name.",
  challenge: "Challenge",
  bot: "bot",
};

// Model-translated.
const hr: typeof en = {
  phrases: [
    [Phrase.HELLO, "Bok!"],
    [Phrase.GOOD_LUCK, "Sretno!"],
    [Phrase.NICE_HAND, "Lijepa ruka!"],
    [Phrase.ONE_MOMENT, "Samo trenutak."],
    [Phrase.GOOD_GAME, "Dobra partija!"],
    [Phrase.THANKS, "Hvala!"],
  ],
  talk: "Razgovor",
  message: "Tvoja poruka",
  send: "Pošalji",
  mute: "Sakrij poruke protivnika",
  wrote: "Imaš poruku od protivnika.",
  open: "Otvori",
  block: "Blokiraj",
  unblock: "Odblokiraj",
  blockAsk: (name) => `Blokirati: ${name}?`,
  blockDetail:
    "Ne možete se pozivati, biti upareni ni razgovarati. Turnir vas i dalje može spojiti.",
  blocked: "Blokirani igrači",
  renamed: (name) => `Upravitelj poslužitelja promijenio ti je ime u ${name}.`,
  announced: "Voditelj javlja",
  online: "na mreži",
  offline: "nije na mreži",
  isOffline: (name) => `${name} nije na mreži. Poziv čeka.`,
  gone: (name) => `${name} nije na mreži.`,
  willLose: "Gubi ako vrijeme istekne.",
  willBeMovedFor: "Kad vrijeme istekne, potez se odigra sam.",
  willEnd: (days) => `Meč završava nakon ${days} dana bez poteza.`,
  whoIsHere: "Tko je ovdje",
  search: "Traži igrača",
  nobodyFound: "Nitko se tako ne zove.",
  challenge: "Izazovi",
  bot: "bot",
};

export const words = catalogue(en, hr);
