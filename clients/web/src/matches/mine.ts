/** The player's own matches, from the one stream that stays open on every screen. */

import { UnfairDeal, type Action, type MatchUpdate, type Session } from "@pegboard/client";
import { computed, effect, signal } from "@preact/signals";
import { client, me } from "../shell";
import { isPlayersTurn } from "../shell/screen";
import { Stream, type Reader } from "../shell/streams";
import { checking, noteUnfair } from "./fairness";
import { extended, opponentIn, type Followed } from "./followed";

export const myMatches = signal<Record<string, Followed>>({});
export const myStream = signal<Stream | undefined>(undefined);
export const liveMatches = computed(() =>
  Object.values(myMatches.value)
    .map(({ update }) => update)
    .filter(({ match }) => !match.result),
);

const open = signal<{ session: Session; signal: AbortSignal } | undefined>(undefined);
const wantedFromStart = new Set<string>();
const token = computed(() => me.value?.token);

/** Fetches one of the player's matches that the stream has not brought, such as an old one. */
export function follow(matchId: string): void {
  if (matchId in myMatches.peek()) return;
  wantedFromStart.add(matchId);
  myStream.peek()?.reopen();
}

/** Sends it again if the stream is replaced meanwhile, which is always safe. */
export async function act(update: MatchUpdate, move: Action): Promise<void> {
  if (move.case === "ready") {
    move = { case: "ready", value: { randomness: crypto.getRandomValues(new Uint8Array(16)) } };
  }
  for (;;) {
    const { session, signal } = await nextOpen();
    try {
      await session.act(update, move);
      return;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

function nextOpen() {
  return new Promise<NonNullable<typeof open.value>>((resolve) => {
    effect(function (this: { dispose(): void }) {
      if (!open.value || open.value.signal.aborted) return;
      resolve(open.value);
      this.dispose();
    });
  });
}

const read: Reader = async (options) => {
  const session = client.play({
    ...options,
    ...checking,
    // From the start of each, because a deal can be checked only against all that was seen.
    resume: [...wantedFromStart],
    onError: (error) => error instanceof UnfairDeal && noteUnfair(error),
  });
  open.value = { session, signal: options.signal };
  for await (const update of session) {
    const { id, result } = update.match;
    const followed = extended(myMatches.value[id], update);
    if (followed && result) wantedFromStart.delete(id);
    else wantedFromStart.add(id);
    if (followed) myMatches.value = { ...myMatches.value, [id]: followed };
    else myStream.value?.reopen();
  }
};

token.subscribe((current) => {
  myStream.value?.close();
  wantedFromStart.clear();
  myMatches.value = {};
  // It fails only if the token does, and the player is then signed out.
  myStream.value = current ? new Stream(read, () => undefined, false) : undefined;
});

effect(() => {
  isPlayersTurn.value = liveMatches.value.some((update) => update.prompt && opponentIn(update));
});
