/** Tips for a first game, which explain each rule when it first matters. */

import { CombinationKind } from "@pegboard/client/v1";
import { remembered } from "../shell";
import type { Step } from "../table/steps";
import { words } from "./words";

export const wantsTips = remembered("tips", true);

export function tipFor({ event: { kind }, scene, call }: Step, seat: number): string | undefined {
  const { tips } = words;
  if (scene.phase === "cut") return tips.aim;
  if (scene.phase === "discard") return scene.dealer === seat ? tips.ownCrib : tips.theirCrib;
  if (scene.phase === "show") {
    if (!scene.shown?.counted) return tips.show;
    return scene.shown.counted.points ? tips.phrases : undefined;
  }
  if (kind.case === "saidGo") return tips.go;
  if (kind.case !== "scored") return call ? undefined : tips.play;
  switch (kind.value.combinations.at(-1)?.kind) {
    case CombinationKind.HEELS:
      return tips.heels;
    case CombinationKind.RUN:
      return tips.run;
    case CombinationKind.GO:
    case CombinationKind.LAST_CARD:
      return tips.lastCard;
    default:
      return undefined;
  }
}
