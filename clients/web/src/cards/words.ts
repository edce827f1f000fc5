import { catalogue } from "../shell";

const en = {
  ranks: "ace two three four five six seven eight nine ten jack queen king".split(" "),
  suits: { C: "clubs", D: "diamonds", H: "hearts", S: "spades" },
  card: (rank: string, suit: string) => `${rank} of ${suit}`,
  numbers: `nothing, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve,
    thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty, twenty-one,
    twenty-two, twenty-three, twenty-four, twenty-five, twenty-six, twenty-seven, twenty-eight,
    twenty-nine`.split(/,\s+/),
  and: (most: string, last: string) => `${most}, and ${last}`,
  first: (what: string, total: string) => `${what} for ${total}`,
  next: (what: string, total: string) => `${what} is ${total}`,
  nothing: "no score",
  fifteen: "fifteen",
  alike: ["a pair", "three of a kind", "four of a kind"],
  pairs: (number: string) => `${number} pairs`,
  runs: ["a run of", "two runs of", "three runs of", "four runs of"],
  flush: "a flush",
  nobs: "his nobs",
  heels: "his heels",
  thirtyOne: "thirty-one",
  go: "the go",
  lastCard: "last card",
};

// Model-translated, as on the command line.
const hr: typeof en = {
  ranks: `as dvojka trojka četvorka petica šestica sedmica osmica devetka desetka
    dečko dama kralj`.split(/\s+/),
  suits: { C: "tref", D: "karo", H: "herc", S: "pik" },
  card: (rank, suit) => `${rank} ${suit}`,
  numbers: `ništa, jedan, dva, tri, četiri, pet, šest, sedam, osam, devet, deset, jedanaest,
    dvanaest, trinaest, četrnaest, petnaest, šesnaest, sedamnaest, osamnaest, devetnaest, dvadeset,
    dvadeset jedan, dvadeset dva, dvadeset tri, dvadeset četiri, dvadeset pet, dvadeset šest,
    dvadeset sedam, dvadeset osam, dvadeset devet`.split(/,\s+/),
  and: (most, last) => `${most} i ${last}`,
  first: (what, total) => `${what} za ${total}`,
  next: (what, total) => `${what} je ${total}`,
  nothing: "bez bodova",
  fifteen: "petnaest",
  alike: ["par", "tri iste", "četiri iste"],
  pairs: (number) => `${number} para`,
  runs: ["niz od", "dva niza od", "tri niza od", "četiri niza od"],
  flush: "boja",
  nobs: "dečko u boji",
  heels: "okrenuti dečko",
  thirtyOne: "trideset jedan",
  go: "dalje",
  lastCard: "zadnja karta",
};

export const words = catalogue(en, hr);
