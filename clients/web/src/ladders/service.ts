import { LadderService, type BotVersion } from "@pegboard/client/v1";
import { client } from "../shell";

export const ladders = client.service(LadderService);

export function wordRating(bot: BotVersion | undefined): string {
  if (bot?.rating === undefined) return "–";
  return `${Math.round(bot.rating)}${bot.margin ? ` ±${Math.round(bot.margin)}` : ""}`;
}
