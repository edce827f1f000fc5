import { catalogue } from "../shell";

const en = {
  title: "How to play",
  aim: (target: number) =>
    `Two players race to ${target} points, and the game ends the moment one gets there. An ace counts 1 and is always low. Jack, queen and king count 10. Each deal has three parts.`,
  crib: "The crib",
  cribText:
    "Each player gets six cards and lays two away, face down. Those four are the crib, an extra hand for the dealer. Then one card, the starter, is turned up. If it is a jack, the dealer scores 2 for “his heels”.",
  play: "The play",
  playText:
    "The player who did not deal, called pone, leads. You lay down a card each in turn, adding them up, and may not pass 31. Whoever cannot play says “go”, and the other plays on. When neither can, the count starts again from 0.",
  show: "The show",
  showText:
    "Now each hand is counted, with the starter as its fifth card: first pone’s, then the dealer’s, then the crib. A card may serve in many combinations.",
  example: "This hand is worth 16. Touch a score to see its cards.",
  board: "The board",
  boardText:
    "You have two pegs. The back one leapfrogs the front one, so the gap between them is your last score. Go out along your outer row and back along the inner. The deal changes sides each time.",
  twiceRound: "Twice round is 121. A loser who has not passed 90 is skunked.",
  onceRound: "Once round is 61. A loser who has not passed 30 is lurched.",
  muggins: "Counting for yourself",
  mugginsText:
    "Once you know the scores, choose a match in which you claim your own hands. Points that you miss are lost, and with muggins your opponent may take them. If you name too many, your opponent pegs the excess.",
  what: "What scores",
  points: "Points",
  oneACard: "1 a card",
  scores: {
    makes15: "Making the count 15",
    makes31: "Making it 31",
    alikeInARow: "Two, three or four of a rank in a row",
    runInARow: "A run of three or more, in any order",
    lastCard: "The last card that anyone can play, short of 31",
    fifteen: "Each set that adds up to 15",
    pair: "Each pair",
    run: "Each run of three or more",
    flush: "A flush: all four of a suit, or five with the starter. A crib needs five.",
    nobs: "His nobs: the jack of the starter’s suit",
  },
  practise: "Try a first game",
};

// Model-translated.
const hr: typeof en = {
  title: "Kako se igra",
  aim: (target) =>
    `Dvoje igrača utrkuje se do ${target} boda, a partija završava čim netko stigne. As vrijedi 1 i uvijek je najniži. Dečko, dama i kralj vrijede 10. Svako dijeljenje ima tri dijela.`,
  crib: "Štih",
  cribText:
    "Svatko dobiva šest karata i dvije odlaže licem prema dolje. Te četiri čine štih, dodatnu ruku za djelitelja. Zatim se okreće jedna karta. Ako je to dečko, djelitelj dobiva 2.",
  play: "Odigravanje",
  playText:
    "Otvara prva ruka, igrač koji ne dijeli. Naizmjence igrate po kartu i zbrajate ih, a zbroj ne smije prijeći 31. Tko ne može igrati, kaže „dalje”, a drugi nastavlja. Kad ne može nitko, zbroj kreće od nule.",
  show: "Pokazivanje",
  showText:
    "Sada se broji svaka ruka, s okrenutom kao petom kartom: najprije prva ruka, zatim djeliteljeva pa štih. Ista karta smije biti u više kombinacija.",
  example: "Ova ruka vrijedi 16. Dodirni bodove da vidiš njihove karte.",
  board: "Ploča",
  boardText:
    "Imaš dva klina. Stražnji preskače prednji, pa razmak među njima pokazuje zadnje bodove. Ideš vanjskim redom, a vraćaš se unutarnjim. Dijeli se naizmjence.",
  twiceRound: "Dva kruga su 121. Poraz s 90 ili manje zove se tvor.",
  onceRound: "Jedan krug je 61. Poraz s 30 ili manje zove se tvor.",
  muggins: "Kad svatko broji svoje",
  mugginsText:
    "Kad naučiš bodove, odaberi meč u kojem svoje ruke prijavljuješ. Što previdiš, propada, a uz otimanje to smije uzeti protivnik. Prijaviš li previše, višak dobiva protivnik.",
  what: "Što se boduje",
  points: "Bodovi",
  oneACard: "1 po karti",
  scores: {
    makes15: "Zbroj 15",
    makes31: "Zbroj 31",
    alikeInARow: "Dvije, tri ili četiri iste zaredom",
    runInARow: "Niz od tri ili više, bilo kojim redom",
    lastCard: "Zadnja karta koja se može odigrati, ispod 31",
    fifteen: "Svaki skup sa zbrojem 15",
    pair: "Svaki par",
    run: "Svaki niz od tri ili više",
    flush: "Boja: sve četiri iste boje, ili pet s okrenutom. Štihu treba pet.",
    nobs: "Dečko u boji okrenute karte",
  },
  practise: "Zaigraj prvu partiju",
};

export const words = catalogue(en, hr);
