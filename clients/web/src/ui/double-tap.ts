/**
 * Drops the second half of a double tap or a double key press, if the first half replaced or
 * changed the control. Without this it would play the next card, or answer an unread dialog.
 *
 * A tap elsewhere, another key, and a second press of an unchanged control are never dropped.
 */

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 32;

/** An event, with the control that it reached and how that control looked at the time. */
interface Press<T extends Event> {
  event: T;
  control: Element | null;
  html: string | undefined;
}

const doubledKeys = new WeakSet<KeyboardEvent>();
let lastTap: Press<MouseEvent> | undefined;
let lastKey: Press<KeyboardEvent> | undefined;

export function guardAgainstDoubleTaps(): void {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}

/** Whether this press repeats the previous key at once, for a shortcut that makes a move. */
export function isDoubledKey(event: KeyboardEvent): boolean {
  return doubledKeys.has(event);
}

function onClick(tap: MouseEvent): void {
  if (tap.detail === 0) return; // A key or a script made this click.
  if (lastTap && isDoubleTap(lastTap.event, tap) && !isAsItWas(lastTap, tap)) drop(tap);
  else lastTap = pressOf(tap);
}

function isDoubleTap(first: MouseEvent, second: MouseEvent): boolean {
  const pixels = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  // The system's own double click may have been set slower, for somebody who needs that.
  return pixels < DOUBLE_TAP_PIXELS && (isSoonAfter(first, second) || second.detail === 2);
}

/** A tap on a neighbouring control counts, provided that the first control has not moved away. */
function isAsItWas(first: Press<MouseEvent>, second: MouseEvent): boolean {
  if (controlOf(second.target) === first.control) return isUnchanged(first, second);
  const { clientX, clientY } = first.event;
  return controlOf(document.elementFromPoint(clientX, clientY)) === first.control;
}

function onKeyDown(press: KeyboardEvent): void {
  if (lastKey?.event.key === press.key && (press.repeat || isSoonAfter(lastKey.event, press))) {
    doubledKeys.add(press);
    const isActivation = press.key === "Enter" || press.key === " ";
    // On the results sheet, Enter in the last box moves to Save, and a typist presses it at once.
    const isTyping = !press.repeat && lastKey.control?.matches("input:not([type=radio])");
    if (isActivation && !isTyping && !isUnchanged(lastKey, press)) {
      drop(press);
      return;
    }
  }
  lastKey = pressOf(press);
}

function isSoonAfter(first: Event, second: Event): boolean {
  return second.timeStamp - first.timeStamp < DOUBLE_TAP_MS;
}

function isUnchanged({ control, html }: Press<Event>, next: Event): boolean {
  return controlOf(next.target) === control && control?.outerHTML === html;
}

function pressOf<T extends Event>(event: T): Press<T> {
  const control = controlOf(event.target);
  return { event, control, html: control?.outerHTML };
}

function controlOf(target: EventTarget | null): Element | null {
  return target instanceof Element ? target.closest("button, a, label, input, summary") : null;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
