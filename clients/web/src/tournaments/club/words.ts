import { catalogue } from "../../shell";

const en = {
  clubOf: (name: string) => `${name}’s club`,
  lead: "Everyone who has played in its tournaments. Only its directors see this.",
  clubs: "Your clubs",
  clubName: "The club’s name",
  nobodyYet: "Nobody yet. Add people here, or import a list into a tournament.",
  addMember: "Add somebody",
  addNamesake: "Yes, another person",
  status: "Status",
  byPhone: "joined by phone",
  changeOrMerge: "Change, merge…",
  save: "Save",
  sameAs: "Listed twice? The same person as",
  merge: "Merge",
  mergeAsk: (name: string, kept: string) => `Merge ${name} into ${kept}?`,
  mergeWarning: (kept: string) =>
    `Both players’ results then count for ${kept}, in past seasons too. You can undo it.`,
  alsoKnownAs: (name: string) => `Merged into them: ${name}`,
  unmerge: "Undo the merge",
  mayBeAMember: (name: string) => `${name} joined by phone. Is that one of your members?`,
  itIs: (name: string) => `It is ${name}`,
  somebodyElse: "Somebody else",
};

const hr: typeof en = {
  clubOf: (name) => `Klub: ${name}`,
  lead: "Svi koji su igrali na njegovim turnirima. Ovo vide samo voditelji.",
  clubs: "Tvoji klubovi",
  clubName: "Naziv kluba",
  nobodyYet: "Još nema nikoga. Dodaj ih ovdje ili uvezi popis u turnir.",
  addMember: "Dodaj osobu",
  addNamesake: "Da, druga osoba",
  status: "Status",
  byPhone: "prijava mobitelom",
  changeOrMerge: "Promjena, spajanje…",
  save: "Spremi",
  sameAs: "Dvaput na popisu? Ista osoba kao",
  merge: "Spoji",
  mergeAsk: (name, kept) => `Spojiti zapis ${name} sa zapisom ${kept}?`,
  mergeWarning: (kept) =>
    `Svi se rezultati, i u prošlim sezonama, tada vode pod imenom ${kept}. To se može poništiti.`,
  alsoKnownAs: (name) => `Spojeni zapis: ${name}`,
  unmerge: "Poništi spajanje",
  mayBeAMember: (name) => `Mobitelom se prijavio igrač ${name}. Je li to netko od članova?`,
  itIs: (name) => `To je ${name}`,
  somebodyElse: "Netko drugi",
};

export const words = catalogue(en, hr);
