/** The settings by which a screen controls the tab's title, the header and the footer. */

import { effect, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

const title = signal("");
export const isBare = signal(false);
/** Whether a game is waiting for the player, which the tab's title then shows. */
export const isPlayersTurn = signal(false);

effect(() => {
  const parts = [title.value, "Pegboard"].filter(Boolean);
  document.title = `${isPlayersTurn.value ? "● " : ""}${parts.join(" · ")}`;
});

export function useTitle(text: string): void {
  useLayoutEffect(() => {
    title.value = text;
  }, [text]);
}

/** Hides the header and footer, for a game or a projector. */
export function useBareScreen(): void {
  useLayoutEffect(() => {
    isBare.value = true;
    return () => (isBare.value = false);
  }, []);
}
