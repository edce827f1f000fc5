import { LadderService, LadderStage, type BotVersion, type Ladder } from "@pegboard/client/v1";
import { client } from "../shell";

export const ladders = client.service(LadderService);

export function takesSubmissions({ stage }: Ladder): boolean {
  return stage === LadderStage.PLAYING || stage === LadderStage.RESTING;
}

export function wordRating(bot: BotVersion | undefined): string {
  if (bot?.rating === undefined) return "–";
  return `${Math.round(bot.rating)}${bot.margin ? ` ±${Math.round(bot.margin)}` : ""}`;
}
