/**
 * Who is playing. The server cannot send a token again, so the page stores every one that it gets.
 */

import { AccountService } from "@pegboard/client/v1";
import { computed } from "@preact/signals";
import { cancellable } from "./cancelling";
import { client, clientFor, isRefusal } from "./server";
import { isRemembered, remembered } from "./storage";

export interface Identity {
  id: string;
  name: string;
  token: string;
  /** Set if the token is good for that tournament alone. */
  onlyTournamentId?: string;
  /** Whether the page made the name up, to start a game against a bot at once. */
  isUnnamed?: boolean;
  isOperator?: boolean;
}

type SignOutReason =
  "banned" | "revoked" | "replaced" | "operatorReplaced" | "unknown" | "notSignedIn" | "deleted";

export const identities = remembered<Identity[]>("identities", []);
export const hasStoredIdentities = () => isRemembered("identities");
const token = remembered("token", "");

export const me = computed(() => identities.value.find((each) => each.token === token.value));
export const isNamed = computed(() => me.value !== undefined && !me.value.isUnnamed);
export const isOperator = computed(() =>
  Boolean(me.value?.isOperator && !me.value.onlyTournamentId),
);
/** Why the last player was signed out. It is kept until they have read it in any tab. */
export const signOutNotice = remembered<{ id: string; name: string; why: SignOutReason } | null>(
  "parting",
  null,
);

export const accounts = client.service(AccountService);

token.subscribe((current) => {
  client.token = current || undefined;
  if (current) signOutNotice.value = null;
  void confirmIdentity();
});
document.addEventListener("visibilitychange", () => document.hidden || void confirmIdentity());

export function switchIdentity(identity: Identity): void {
  const place = ({ id, onlyTournamentId = "" }: Identity) => `${id} ${onlyTournamentId}`;
  const others = identities.value.filter((each) => place(each) !== place(identity));
  identities.value = [identity, ...others];
  token.value = identity.token;
}

export async function rename(name: string): Promise<void> {
  const { player } = await accounts.renameAccount({ name });
  if (player) noteName(player);
}

/** Forgets the player at once, and revokes their token if the server can be reached. */
export function signOut(player: Identity): void {
  forget(player);
  const theirs = clientFor(player.token).service(AccountService);
  const revoke = async () => {
    const current = (await theirs.listTokens()).tokens.find(({ isCurrent }) => isCurrent);
    if (current) await theirs.revokeToken({ which: { case: "tokenId", value: current.id } });
  };
  revoke().catch(() => undefined);
}

export async function deleteAccount(player: Identity, typedName: string): Promise<void> {
  await accounts.deleteAccount({ name: typedName }, await cancellable());
  forget(player);
  signOutNotice.value = { id: player.id, name: player.name, why: "deleted" };
}

/**
 * Checks the token after an error that may mean it is invalid. The error may be about another code.
 */
export function recheckIdentityAfter(error: unknown): void {
  if (isRefusal(error, "TOKEN_UNKNOWN", "BANNED", "NAME_FIXED")) void confirmIdentity();
}

async function confirmIdentity(): Promise<void> {
  const identity = me.peek();
  if (!identity) return;
  const isStillPlaying = () => token.peek() === identity.token;
  try {
    const { player, isOperator } = await client.players.getPlayer();
    if (!isStillPlaying()) return;
    if (isOperator && !identity.isOperator) updateIdentity(identity.id, { isOperator });
    if (player && player.name !== identity.name) noteName(player);
  } catch (error) {
    const why = await signOutReasonFor(error, identity);
    if (!why || !isStillPlaying()) return;
    token.value = "";
    // The other reasons may pass: a ban can be lifted, and a store can be restored.
    if (why === "revoked" || why === "replaced" || why === "operatorReplaced") forget(identity);
    signOutNotice.value = { id: identity.id, name: identity.name, why };
  }
}

async function signOutReasonFor(
  error: unknown,
  { id }: Identity,
): Promise<SignOutReason | undefined> {
  if (isRefusal(error, "BANNED")) return "banned";
  if (!isRefusal(error, "TOKEN_UNKNOWN")) return undefined;
  if (error.facts.replaced === "operator") return "operatorReplaced";
  if (error.facts.replaced) return "replaced";
  return client.players.getPlayer({ player: { case: "id", value: id } }, { signed: false }).then(
    () => "revoked" as const,
    // A private server does not say whether the account still exists.
    (refusal: unknown) => (isRefusal(refusal, "TOKEN_MISSING") ? "notSignedIn" : "unknown"),
  );
}

export function noteName({ id, name }: { id: string; name: string }): void {
  updateIdentity(id, { name, isUnnamed: false });
}

function updateIdentity(id: string, change: Partial<Identity>): void {
  identities.value = identities.value.map((each) =>
    each.id === id ? { ...each, ...change } : each,
  );
}

function forget(lost: Identity): void {
  if (token.value === lost.token) token.value = "";
  identities.value = identities.value.filter((each) => each.token !== lost.token);
}
