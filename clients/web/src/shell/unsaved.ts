/** Work that the server does not have yet. A reload either keeps it or warns of losing it. */

import { useLayoutEffect, useState } from "preact/hooks";

/** As `useState`, but the value survives a reload. It is dropped when the component is removed. */
export function useDraft<T>(name: string, initial: T) {
  const key = `pegboard.draft.${name}`;
  const state = useState(() => readDraft(key, initial));
  const [value] = state;
  useLayoutEffect(() => writeDraft(key, value), [key, value]);
  useLayoutEffect(() => () => writeDraft(key, undefined), [key]);
  return state;
}

function readDraft<T>(key: string, initial: T): T {
  try {
    return (JSON.parse(sessionStorage.getItem(key) ?? "null") as T | null) ?? initial;
  } catch {
    return initial;
  }
}

function writeDraft(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // A browser may refuse to store anything, and the page still works.
  }
}

/** Has the browser ask before a reload or closing the tab, until the returned function is called. */
export function warnBeforeUnload(): () => void {
  const warn = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  return () => removeEventListener("beforeunload", warn);
}

export function useUnloadWarning(isUnsaved: boolean): void {
  useLayoutEffect(() => (isUnsaved ? warnBeforeUnload() : undefined), [isUnsaved]);
}
