/** Who is playing. A token cannot be had again, so the page keeps every one that it is given. */

import { ServerError } from "@pegboard/client";
import { computed, signal } from "@preact/signals";
import { client } from "./server";
import { remembered } from "./storage";
import { words } from "./words";

export interface Identity {
  id: string;
  name: string;
  token: string;
  /** Set if the token is good for that tournament alone. */
  onlyTournamentId?: string;
  /** Whether the page made the name up, to start a game against a bot at once. */
  isUnnamed?: boolean;
}

export const identities = remembered<Identity[]>("identities", []);
const token = remembered("token", "");

export const me = computed(() => identities.value.find((each) => each.token === token.value));
export const isOperator = signal(false);
/** Whether the server has disowned the last player, who should be told why they are nobody. */
export const isDisowned = signal(false);

/** Set while the dialog that asks for a name is open. It is called as that closes. */
export const nameWanted = signal<(() => void) | undefined>(undefined);

token.subscribe((current) => {
  client.token = current || undefined;
  isOperator.value = false;
  if (!current) return;
  isDisowned.value = false;
  client.players.getPlayer().then(
    (answer) => {
      if (token.peek() === current) isOperator.value = answer.isOperator;
    },
    (error: unknown) => signOutIfUnknown(error, current),
  );
});

/** Asks for a name unless there is one. False if the person would rather not give it. */
export async function needName(): Promise<boolean> {
  const isNamed = () => me.value !== undefined && !me.value.isUnnamed;
  if (!isNamed()) await new Promise<void>((resolve) => (nameWanted.value = resolve));
  return isNamed();
}

/** Makes a name up unless there is one. */
export async function needPlayer(): Promise<void> {
  for (let digits = 4; !me.value; digits++) {
    try {
      await signUp(words.guest(Math.floor(10 ** (digits - 1) * (1 + 9 * Math.random()))), true);
    } catch (error) {
      if (!(error instanceof ServerError && error.reason === "NAME_TAKEN")) throw error;
    }
  }
}

export async function signUp(name: string, isUnnamed = false): Promise<void> {
  const { player, token } = await client.players.signUp({ name }, { signed: false });
  if (player) become({ id: player.id, name: player.name, token, isUnnamed });
}

/** Gives the id of the one tournament that the code is for, or "". */
export async function signIn(code: string): Promise<string> {
  const answer = await client.players.signIn({ code }, { signed: false });
  const { player, token, onlyTournamentId } = answer;
  if (!player) return "";
  const full = identities.value.find((each) => each.id === player.id && !each.onlyTournamentId);
  // A token that is good everywhere is not given up for one that is not.
  if (full && onlyTournamentId) become(full);
  else become({ id: player.id, name: player.name, token, onlyTournamentId });
  return onlyTournamentId;
}

export function become(identity: Identity): void {
  const place = ({ id, onlyTournamentId = "" }: Identity) => `${id} ${onlyTournamentId}`;
  const others = identities.value.filter((each) => place(each) !== place(identity));
  identities.value = [identity, ...others];
  token.value = identity.token;
}

export function forget(lost: string): void {
  if (token.value === lost) token.value = "";
  identities.value = identities.value.filter((each) => each.token !== lost);
}

/** The token is kept: the store may have been swapped for one evening. */
export function signOutIfUnknown(error: unknown, used = token.peek()): void {
  const isUnknown = error instanceof ServerError && error.reason === "TOKEN_UNKNOWN";
  if (!isUnknown || token.peek() !== used) return;
  token.value = "";
  isDisowned.value = true;
}
