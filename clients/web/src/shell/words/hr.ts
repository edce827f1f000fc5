// Model-translated: corrections from players are welcome.
// Sentences are in the present tense and keep names in the nominative, so that any name fits.

import type { en } from "./en";

export const hr: typeof en = {
  refusals: {
    INTERNAL: () => "Nešto je pošlo po zlu na poslužitelju. Pokušaj ponovno.",
    TOKEN_MISSING: () => "Najprije upiši ime ili se prijavi kodom.",
    TOKEN_UNKNOWN: () => "Ovaj uređaj više nije prijavljen.",
    TOKEN_LIMITED: () =>
      "Tvoj kod vrijedi samo za svoj turnir. Za sve ostalo dodirni svoje ime na vrhu stranice i odaberi drugog igrača.",
    STORE_UNAVAILABLE: () => "Poslužitelj trenutačno ne može do svojih partija. Pokušavam ponovno.",
    RATE_LIMITED: ({ limit = "", retry_seconds: seconds }) => {
      const cause = {
        "address-sign-ups-an-hour": "S tvoje se mreže upravo upisalo mnogo ljudi.",
        "address-joins-an-hour": "S tvoje je mreže upravo isprobano mnogo kodova.",
        "address-analyses-an-hour": "Trener je s tvoje mreže dobio mnogo pitanja.",
        "address-uploads-an-hour": "S tvoje je mreže upravo stiglo mnogo turnira i popisa.",
        "waiting-analyses": "Trener je zauzet.",
      }[limit];
      const minutes = Math.round(Number(seconds) / 60);
      const when = minutes ? `za oko ${minutes} min` : "za koji trenutak";
      return `${cause ?? "Poslužitelj traži da stranica uspori."} Nastavit će se samo od sebe ${when}.`;
    },
    LIMIT_REACHED: ({ limit = "", most = "" }) =>
      ({
        "address-streams": "Na tvojoj je mreži otvoreno previše stranica. Čekam mjesto.",
        "player-streams": "Imaš previše otvorenih stranica. Zatvori jednu i ova će nastaviti.",
        "player-invitations": `Otvorenih poziva smije biti najviše ${most}. Najprije povuci jedan.`,
        "player-matches": `Mečeva odjednom smije biti najviše ${most}. Najprije završi jedan.`,
        remarks: `U meču možeš poslati najviše ${most} poruka.`,
        blocks: `Možeš blokirati najviše ${most} igrača.`,
        "player-renames": "Sve su promjene imena potrošene. Obrati se upravitelju poslužitelja.",
      })[limit] ?? "",
    SIGN_UP_CLOSED: () => "Upis ovdje nije otvoren svima. Obrati se upravitelju poslužitelja.",
    BANNED: () => "Upravitelj poslužitelja isključio je ovog igrača.",
    NOT_OPERATOR: () => "To smije samo upravitelj poslužitelja.",
    NAME_FIXED: ({ given_by: giver }) =>
      giver === "roster"
        ? "Ime ti je s klupskog popisa, pa ga može promijeniti samo upravitelj poslužitelja."
        : "Ovo ti je ime dao upravitelj poslužitelja i samo ga on može promijeniti.",
    BAD_NAME: () => "Ime ima od 1 do 60 znakova i svi moraju biti vidljivi.",
    NAME_TAKEN: ({ name = "" }) => `Netko se ovdje već zove ${name}. Odaberi drugo ime.`,
    PLAYER_NOT_FOUND: ({ player = "" }) => `Nitko se ovdje ne zove „${player}”. Provjeri ime.`,
    MATCH_NOT_FOUND: () => "Ovdje nema tog meča. Provjeri poveznicu.",
    CODE_NOT_FOUND: () =>
      "Taj je kod pogrešan, već iskorišten ili je istekao. Provjeri ga ili zatraži novi.",
    SEAT_TAKEN: () => "To je mjesto zauzeto. Slobodna su u predvorju.",
    OWN_OPPONENT: () => "Ne možeš igrati protiv sebe. Navedi nekog drugog.",
    MATCH_NOT_FINISHED: () => "Ta partija još nije završila.",
    MATCH_OVER: () => "Taj je meč završen ili je poziv povučen.",
    GAME_OVER: () => "Ta je partija završena.",
    NOT_YOUR_TURN: () => "Nisi na redu.",
    PROMPT_SPENT: () => "Taj je potez već odigran, možda u drugom prozoru.",
    TOO_LATE: () => "Prekasno: vrijeme ti je isteklo.",
    TOURNAMENT_NOT_FOUND: () => "Ovdje nema tog turnira. Provjeri kod ili poveznicu.",
    BLOCKED: () => "Jedno od vas blokiralo je drugo.",
    BAD_CARDS: () =>
      "Karte se ne daju pročitati ili se neka ponavlja. Upiši jačinu (A, 2–9, T, J, Q, K) i boju (C, D, H, S), npr. TH.",
    BAD_OPTIONS: () => "Ti uvjeti meča nisu mogući. Potez traje od 1 sekunde do 30 dana.",
    BAD_SUBMISSION: () =>
      "Predaja je prazna, oštećena ili prevelika (4 MB, raspakirano 32 MB i 1000 datoteka), ili sadrži poveznicu ili put izvan svoje mape.",
  },
  guest: (number) => `Gost ${number}`,
  loading: "Učitavanje…",
  close: "Zatvori",
  understood: "Razumijem",
  cancel: "Odustani",
  more: "Prikaži još",
  copy: "Kopiraj poveznicu",
  send: "Pošalji…",
  copied: "Kopirano",
  qrCode: "QR kod poveznice",
  onlyHere:
    "Ova poveznica radi samo na ovom računalu. Da uđu i drugi, pokreni poslužitelj s „pegboard host”.",
  offline: "Veza je prekinuta. Pokušavam ponovno…",
  resting: "Ova kartica miruje dok koristiš druge.",
  wake: "Probudi je",
  notFound: "Ovdje nema ničega",
  goHome: "Natrag na početak",
  notLoaded: "Ovaj se zaslon nije učitao.",
  reload: "Učitaj ponovno",

  menu: "Glavni izbornik",
  skip: "Preskoči na sadržaj",
  play: "Igraj",
  lobby: "Predvorje",
  tournaments: "Turniri",
  houseBots: { random: "nasumični", greedy: "pohlepni", steady: "postojani", expert: "majstor" },
  ladders: "Ljestvice botova",
  leaderboard: "Rejting",
  calculator: "Brojilo",
  learn: "Nauči",
  language: "Jezik",
  licences: "Licencije",

  askName: "Kako da te zovemo?",
  name: "Tvoje ime",
  nameHint: "Vidjet će ga drugi igrači. Lozinke nema: pamti te ovaj preglednik.",
  guestHint: "Vidjet će ga drugi igrači. Dosadašnje partije ostaju tvoje.",
  signUpCode: "Kod za upis",
  signUpCodeHint: "Ovaj poslužitelj prima nove igrače uz kod. Pitaj onoga tko te poziva.",
  wrongSignUpCode: "To nije kod za upis. Provjeri ga s onim tko te poziva.",
  signUpClosed:
    "Ovaj poslužitelj ne prima nove igrače po imenu. Prijavi se kodom s listića ili ga zatraži od organizatora.",
  playersOnly: "Partije, rejtinge i turnire ovdje vide samo igrači ovog poslužitelja.",
  signInCode: "Ili tvoj kod za prijavu",
  signInCodeAlone: "Tvoj kod za prijavu",
  signInCodeHint: "S listića ili sa zaslona „Ime i uređaji” na drugom uređaju.",
  goOn: "Nastavi",
  signIn: "Prijava",
  code: "Imaš kod?",
  codeHint: "Za meč, turnir, ljestvicu ili prijavu.",
  codeGo: "Kreni",
  codeLength: "Kod ima 6 znakova za meč, 8 za turnir, 9 za ljestvicu ili 10 za prijavu.",
  myGames: "Moje partije i rejting",
  playAs: (name) => `Igraj kao ${name}`,
  account: "Ime i uređaji",
  operatorDashboard: "Upraviteljev stol",
  anotherPlayer: "Drugi igrač na ovom uređaju",
  oneTournament: "za jedan turnir",
  signOut: "Odjava",
  signOutWarning: (name) =>
    `Preglednik zaboravlja ime ${name}. Bez koda za prijavu ili drugog uređaja to ime i njegove partije ne možeš vratiti.`,
  forget: (name) => `Zaboravi ime ${name} na ovom uređaju`,
  signOutReasons: {
    banned: {
      title: "Igra ti je zabranjena",
      detail: (name) =>
        `Upravitelj poslužitelja isključio je račun ${name}, a partije u tijeku su predane. Ukine li se zabrana, vraća te „Prijava”.`,
    },
    revoked: {
      title: "Ovaj je uređaj odjavljen",
      detail: (name) =>
        `Račun ${name} ovdje je odjavljen s drugog uređaja. Partije su na sigurnom. Za povratak ondje uzmi kod na zaslonu „Ime i uređaji”.`,
    },
    operatorReplaced: {
      title: "Upraviteljev je kod zamijenjen",
      detail: (name) =>
        `Za prijavu kao ${name} upiši posljednji kod koji je ispisala naredba „pegboard-server operator” ili je pokreni ponovno.`,
    },
    replaced: {
      title: "Tvoj je kod zamijenjen",
      detail: (name) =>
        `${name} ima novi kod za prijavu, pa stari više ne vrijedi. Partije su na sigurnom. Novi kod zatraži od organizatora.`,
    },
    unknown: {
      title: "Poslužitelj te više ne poznaje",
      detail: (name) =>
        `Računa ${name} ovdje nema. Izbrisan je ili je poslužitelj počeo ispočetka.`,
    },
    notSignedIn: {
      title: "Ovaj uređaj više nije prijavljen",
      detail: (name) =>
        `Račun ${name} odjavljen je s drugog uređaja ili više ne postoji. Za povratak upiši kod za prijavu.`,
    },
    deleted: {
      title: "Račun je izbrisan",
      detail: (name) => `Računa ${name} više nema na ovom poslužitelju. Hvala na igri.`,
    },
  },

  formerPlayer: "bivši igrač",
  notTheSignUpCode: "Kod za registraciju ne upisuje se ovdje. Upiši ga uz svoje ime, pod Prijava.",
};
