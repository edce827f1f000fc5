/** The player's own matches, from the one stream that stays open on every screen. */

import {
  UnfairDeal,
  type Action,
  type CallOptions,
  type MatchUpdate,
  type Session,
} from "@pegboard/client";
import { computed, effect, signal } from "@preact/signals";
import { client, me, remembered } from "../shell";
import { noteName } from "../shell/identity";
import { isPlayersTurn } from "../shell/screen";
import { Stream, type Reader } from "../shell/streams";
import { when } from "../shell/when";
import { news } from "../social/service";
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
/** Moves that the server has not answered, by match and seat. They are sent again after a reload. */
const storedMoves = remembered<Record<string, { promptId: string; move: Action } | undefined>>(
  "moves",
  {},
);
/** The stored moves that this tab is sending, as the prompt's id by match and seat. */
const sending = new Map<string, string>();
const wantedFromStart = new Set<string>();
const token = computed(() => me.value?.token);

/** Fetches one of the player's matches that the stream has not brought, such as an old one. */
export function follow(matchId: string): void {
  if (matchId in myMatches.peek()) return;
  wantedFromStart.add(matchId);
  myStream.peek()?.reopen();
}

/**
 * Sends an action, and sends it again if the stream is replaced meanwhile, which is always safe.
 */
export async function act(
  update: MatchUpdate,
  move: Action,
  { signal: cancel }: CallOptions = {},
): Promise<void> {
  for (;;) {
    const { session, signal } = await when(() => !open.value?.signal.aborted && open.value);
    cancel?.throwIfAborted();
    // A session retries until it is closed, so cancelling replaces it. Other actions are then
    // resent.
    const replaceSession = () => myStream.peek()?.reopen();
    cancel?.addEventListener("abort", replaceSession);
    try {
      await session.act(update, move);
      return;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      cancel?.removeEventListener("abort", replaceSession);
    }
  }
}

/** As `act`, but it stops waiting if the stream deals the cards, or ends the match, first. */
export async function sendReady(update: MatchUpdate, options: CallOptions): Promise<void> {
  const randomness = crypto.getRandomValues(new Uint8Array(16));
  const invitationEnded = when(() => {
    const latest = myMatches.value[update.match.id]?.update;
    return latest?.view ?? latest?.match.result;
  });
  await Promise.race([
    act(update, { case: "ready", value: { randomness } }, options),
    invitationEnded,
  ]);
}

/** As `act`, for a move in a game, which is stored until the server answers. */
export async function sendMove(update: MatchUpdate, move: Action): Promise<void> {
  const [key, promptId] = [seatKey(update), update.prompt?.id ?? ""];
  storedMoves.value = { ...storedMoves.value, [key]: { promptId, move } };
  sending.set(key, promptId);
  try {
    await act(update, move);
  } finally {
    if (sending.get(key) === promptId) sending.delete(key);
    if (storedMoves.value[key]?.promptId === promptId) forgetMove(key);
  }
}

/** Whether a move that answers this update's prompt is waiting for the server. */
export function isMoveWaiting(update: MatchUpdate): boolean {
  const stored = storedMoves.value[seatKey(update)];
  return stored !== undefined && stored.promptId === update.prompt?.id;
}

/** Whether any move of this seat is waiting. An update loses its prompt once that is answered. */
export function hasUnsentMove(update: MatchUpdate): boolean {
  return storedMoves.value[seatKey(update)] !== undefined;
}

function resendStoredMove(update: MatchUpdate): void {
  const key = seatKey(update);
  const stored = storedMoves.value[key];
  if (!stored || sending.get(key) === stored.promptId) return;
  // If the server refuses it, the player is simply asked again.
  if (isMoveWaiting(update)) sendMove(update, stored.move).catch(() => undefined);
  else forgetMove(key);
}

function forgetMove(key: string): void {
  storedMoves.value = { ...storedMoves.value, [key]: undefined };
}

function seatKey({ match, seat = 0 }: MatchUpdate): string {
  return `${match.id}/${seat}`;
}

const read: Reader = async (options) => {
  const session = client.play({
    ...options,
    ...checking,
    // Each match is resumed from its start, because checking a deal needs all its events.
    resume: [...wantedFromStart],
    onError: (error) => error instanceof UnfairDeal && noteUnfair(error),
    onNews: ({ you, items }) => {
      if (you && you.name !== me.peek()?.name) noteName(you);
      news.value = items;
    },
  });
  open.value = { session, signal: options.signal };
  for await (const update of session) {
    const { id, result } = update.match;
    resendStoredMove(update);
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
  news.value = [];
  // The stream fails only if the token is refused, and the player is then signed out.
  myStream.value = current ? new Stream(read, () => undefined, false) : undefined;
});

effect(() => {
  isPlayersTurn.value = liveMatches.value.some((update) => update.prompt && opponentIn(update));
});
