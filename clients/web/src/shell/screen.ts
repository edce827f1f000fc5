/** What a screen can ask of the frame around it. */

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

/** Takes the header and footer away, for a game or a projector. */
export function useBareScreen(): void {
  useLayoutEffect(() => {
    isBare.value = true;
    return () => (isBare.value = false);
  }, []);
}
