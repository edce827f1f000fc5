/** Signing up with a chosen or a made-up name, and signing in with a code. */

import { SignUpMode } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import { switchIdentity, identities, isNamed, me } from "./identity";
import { client, clientFor, isRefusal, probe, signUpMode } from "./server";
import { words } from "./words";

/** Set while the dialog that asks for a name is open. With `isAnother`, it makes a new player. */
export const nameWanted = signal<{ isAnother?: boolean; onClose?: () => void } | undefined>(
  undefined,
);

/** Asks for a name unless the player has one. Returns false if they close the dialog. */
export async function needName(): Promise<boolean> {
  if (!isNamed.value) await new Promise<void>((onClose) => (nameWanted.value = { onClose }));
  return isNamed.value;
}

/** As `needName`, but makes a name up where anyone may sign up. */
export async function needPlayer(): Promise<boolean> {
  for (let digits = 4; !me.value; digits++) {
    if (signUpMode.value !== SignUpMode.OPEN) return needName();
    const number = Math.floor(10 ** (digits - 1) * (1 + 9 * Math.random()));
    try {
      await signUp(words.guest(number), { isUnnamed: true });
    } catch (error) {
      if (isRefusal(error, "SIGN_UP_CLOSED")) return needName();
      if (!isRefusal(error, "NAME_TAKEN")) throw error;
    }
  }
  return true;
}

export async function signUp(name: string, { signUpCode = "", isUnnamed = false }): Promise<void> {
  try {
    const { player, token } = await client.players.signUp({ name, signUpCode }, { signed: false });
    if (player) switchIdentity({ id: player.id, name: player.name, token, isUnnamed });
  } catch (error) {
    if (isRefusal(error, "SIGN_UP_CLOSED")) await probe(); // The operator may have just closed it.
    throw error;
  }
}

/** Signs in. Returns the id of the tournament that the code is limited to, or "". */
export async function signIn(code: string): Promise<string> {
  const answer = await client.players.signIn({ code }, { signed: false });
  const { player, token, onlyTournamentId } = answer;
  if (!player) return "";
  const full = identities.value.find((each) => each.id === player.id && !each.onlyTournamentId);
  // An unlimited token is not replaced by one that is limited to a tournament.
  if (full && onlyTournamentId && (await stillWorks(full.token))) switchIdentity(full);
  else switchIdentity({ id: player.id, name: player.name, token, onlyTournamentId });
  return onlyTournamentId;
}

function stillWorks(token: string): Promise<boolean> {
  return clientFor(token)
    .players.getPlayer()
    .then(Boolean, (error: unknown) => !isRefusal(error, "TOKEN_UNKNOWN"));
}
