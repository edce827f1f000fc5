/** Safari erases local storage after a week without a visit, so a cookie keeps a copy of `me`. */

import { hasStoredIdentities, me, switchIdentity, type Identity } from "./identity";

const IS_WEBKIT = navigator.vendor.startsWith("Apple");
const ADDRESS = "sign-in/copy";

/** Signs in from the copy if the browser has forgotten its players, and then keeps it current. */
export async function keepSignInCopy(): Promise<void> {
  if (!IS_WEBKIT || location.protocol !== "https:") return;
  if (!hasStoredIdentities()) await restore().catch(() => undefined);
  let saving: Promise<unknown> = Promise.resolve();
  me.subscribe((identity) => {
    // A copy that could not be read just now must not be deleted.
    if (!hasStoredIdentities()) return;
    const headers = { "sign-in": identity ? encodeURIComponent(JSON.stringify(identity)) : "" };
    saving = saving.then(() => fetch(ADDRESS, { method: "PUT", headers })).catch(() => undefined);
  });
}

async function restore(): Promise<void> {
  const response = await fetch(ADDRESS, { signal: AbortSignal.timeout(10_000) });
  const text = response.ok && (await response.text());
  if (text) switchIdentity(JSON.parse(decodeURIComponent(text)) as Identity);
}
