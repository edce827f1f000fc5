/** Local storage, with a fallback in memory for a browser that refuses to store anything. */

import { signal, type Signal } from "@preact/signals";

const unsaved = new Map<string, string>();

export const storage = {
  getItem(key: string): string | null {
    try {
      return unsaved.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  setItem(key: string, value: string): void {
    try {
      localStorage.setItem(key, value);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
  },
  removeItem(key: string): void {
    unsaved.delete(key);
    try {
      localStorage.removeItem(key);
    } catch {
      // It was never saved.
    }
  },
  keys(): string[] {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  },
};

export function recall<T>(key: string, otherwise: T): T {
  try {
    return (JSON.parse(storage.getItem(key) ?? "null") as T | null) ?? otherwise;
  } catch {
    return otherwise;
  }
}

const keyOf = (name: string) => `pegboard.${name}`;

export const isRemembered = (name: string) => storage.getItem(keyOf(name)) !== null;

/** A signal whose value survives a reload, and is the same in every tab. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const key = keyOf(name);
  const kept = signal(recall(key, initial));
  let saved = kept.peek();
  kept.subscribe((value) => {
    if (value !== saved) storage.setItem(key, JSON.stringify((saved = value)));
  });
  const refresh = () => {
    const stored = recall(key, initial);
    if (JSON.stringify(stored) !== JSON.stringify(saved)) kept.value = saved = stored;
  };
  addEventListener("storage", (event) => (event.key === key || event.key === null) && refresh());
  // A page that was suspended, or kept for the Back button, has missed the storage events.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return kept;
}
