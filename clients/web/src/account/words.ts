import { catalogue } from "../shell";

const en = {
  limited:
    "You are signed in with a director’s code, which is good for one tournament. It works on another device too. To look after your account, use the device that you first played on.",
  rename: "Change my name",
  renameHint: "Your games and rating stay yours. Earlier games and tournaments show the old name.",
  renamed: (name: string) => `You are now ${name}.`,

  devices: "Devices",
  devicesLead:
    "There is no password, so a second device is also your spare key. Each device shows its own four letters here.",
  signedIn: "Signed in",
  thisDevice: "this device",
  addDevice: "Add a device",
  howToAdd: "Scan this with your other device, or open this page there and enter the code.",
  codeWarning: (time: string) =>
    `It works once, until ${time}. Whoever has it can play as you, so keep it to yourself.`,
  added: "Your other device is signed in. Your games are on both.",
  revoke: "Sign out",
  revokeAsk: (time: string) => `Sign out the device that signed in on ${time}?`,
  revokeOthers: "Sign all the others out",
  revokeOthersAsk: "Sign every other device out?",
  revokeWarning:
    "It takes effect at once, even in a game. You can play on from here. If you have a director’s or the operator’s sign-in code, that ends too.",

  leaving: "Leaving",
  delete: "Delete my account",
  deleteAsk: (name: string) => `Delete ${name}?`,
  deleteWarning:
    "Deleting gives up your games under way, and erases your rating and sign-ins. Your name stays in the games that you played. It cannot be undone.",
  typeName: "Type your name, to be sure",
  notYourName: (name: string) => `That is not your name, which is ${name}. Nothing is deleted.`,
  deleteForGood: "Delete for good",
};

// Model-translated.
const hr: typeof en = {
  limited:
    "Prijava ti je voditeljevim kodom, koji vrijedi za jedan turnir. Radi i na drugom uređaju. Računom upravljaš s uređaja na kojem je otvoren.",
  rename: "Promijeni ime",
  renameHint: "Partije i rejting ostaju tvoji. U ranijim partijama i turnirima stoji staro ime.",
  renamed: (name) => `Sada si ${name}.`,

  devices: "Uređaji",
  devicesLead:
    "Lozinke nema, pa ti je drugi uređaj ujedno i rezervni ključ. Svaki uređaj ovdje pokazuje svoja četiri znaka.",
  signedIn: "Prijavljen",
  thisDevice: "ovaj uređaj",
  addDevice: "Dodaj uređaj",
  howToAdd: "Skeniraj ovo drugim uređajem ili ondje otvori ovu stranicu i upiši kod.",
  codeWarning: (time) =>
    `Vrijedi jednom, do ${time}. Tko ga ima, može igrati kao ti, pa ga čuvaj za sebe.`,
  added: "Drugi je uređaj prijavljen. Partije su ti na oba.",
  revoke: "Odjavi",
  revokeAsk: (time) => `Odjaviti uređaj prijavljen ${time}?`,
  revokeOthers: "Odjavi sve ostale",
  revokeOthersAsk: "Odjaviti sve ostale uređaje?",
  revokeWarning:
    "Vrijedi odmah, čak i usred partije. Igrati možeš nastaviti ovdje. Ako imaš svoj kod voditelja ili upravitelja, i on prestaje vrijediti.",

  leaving: "Odlazak",
  delete: "Izbriši moj račun",
  deleteAsk: (name) => `Izbrisati račun ${name}?`,
  deleteWarning:
    "Brisanjem predaješ partije u tijeku, a rejting i prijave nestaju. Ime ostaje u odigranim partijama. To se ne može poništiti.",
  typeName: "Za potvrdu upiši svoje ime",
  notYourName: (name) => `To nije tvoje ime, koje glasi ${name}. Ništa nije izbrisano.`,
  deleteForGood: "Izbriši zauvijek",
};

export const words = catalogue(en, hr);
