import { PlayerKind, SocialService, type NewsItem, type Player } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import { client, remembered, useLoad } from "../shell";

const LOOK_SECONDS = 5;

export const social = client.service(SocialService);
export const news = signal<NewsItem[]>([]);
export const isMuted = remembered("muted", false);

export function dismiss(items: NewsItem[]): void {
  if (items.length === 0) return;
  const ids = items.map(({ id }) => id);
  news.value = news.value.filter(({ id }) => !ids.includes(id));
  social.dismissNews({ ids }).catch(() => undefined); // They would only be shown again.
}

export function useIsOffline(player: Player | undefined): boolean {
  const playerId = player?.kind === PlayerKind.HOUSE_BOT ? undefined : player?.id;
  const { value } = useLoad(
    async (options) =>
      playerId ? (await social.getPresence({ playerId }, options)).presence : undefined,
    [playerId],
    playerId ? LOOK_SECONDS : 0,
  );
  return value?.online === false;
}
