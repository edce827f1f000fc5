/** The address after the `#`, which never reaches the server or its logs. */

import { signal } from "@preact/signals";

/** `#/t/abc/standings` is `["t", "abc", "standings"]`. */
export const route = signal(read());

addEventListener("hashchange", follow);

/** `href("t", id)` is `#/t/ID`. */
export function href(...parts: (string | number)[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** Navigates. With `replace`, the present address is removed from the history. */
export function go(to: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, "", to);
  else if (to !== location.hash) history.pushState(null, "", to);
  follow();
}

function follow(): void {
  if (href(...read()) !== href(...route.peek())) route.value = read();
}

function read(): string[] {
  const parts = location.hash.slice(1).split("/").filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}
