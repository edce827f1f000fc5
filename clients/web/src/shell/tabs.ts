/**
 * Which streams may be open. A browser allows six connections to a host across all its tabs, and
 * with six streams open no move could be sent. So each tab posts what it wants where the others
 * can read it, and all rank the wishes alike.
 */

import { signal } from "@preact/signals";
import { recall, storage } from "./storage";

const MOST_STREAMS = 4;
const PREFIX = "pegboard.tab.";
const REFRESH_MS = 20_000;
const GONE_MS = 150_000; // a hidden tab's timers may run only once a minute

export interface Wish {
  /** Whether the screen is wrong without it, rather than only deaf to invitations. */
  isOnScreen: boolean;
  /** Called with every ruling, changed or not. */
  allow(isAllowed: boolean): void;
}

interface Post {
  postedAt: number;
  usedAt: number;
  isVisible: boolean;
  onScreen: boolean[];
}

/** Whether this tab's screen has had to give up a stream. Using the tab gets it back. */
export const isResting = signal(false);

const key = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("");
const wishes = new Set<Wish>();
let usedAt = document.hidden ? 0 : Date.now();
let isFrozen = false;

/** Gives a function that withdraws the wish. */
export function wishForStream(wish: Wish): () => void {
  wishes.add(wish);
  post();
  return () => {
    wishes.delete(wish);
    wish.allow(false);
    post();
  };
}

export function post(): void {
  if (isFrozen) storage.removeItem(key);
  else storage.setItem(key, JSON.stringify(ownPost()));
  rule();
}

function ownPost(): Post {
  const onScreen = [...wishes].map((wish) => wish.isOnScreen);
  return { postedAt: Date.now(), usedAt, isVisible: !document.hidden, onScreen };
}

function otherPosts(): Post[] {
  const others = storage.keys().filter((other) => other.startsWith(PREFIX) && other !== key);
  return others.flatMap((other) => {
    const found = recall<Post | undefined>(other, undefined);
    if (found && Math.abs(Date.now() - found.postedAt) < GONE_MS) return [found];
    storage.removeItem(other);
    return [];
  });
}

function rule(): void {
  const own = ownPost();
  const tabs = [own, ...otherPosts()].sort((a, b) => b.usedAt - a.usedAt);
  const ranked = tabs
    .flatMap((tab, place) =>
      tab.onScreen.map((isOnScreen, index) => {
        const need = place === 0 ? 4 : 2 * Number(tab.isVisible) + Number(isOnScreen);
        return { tab, index, need };
      }),
    )
    .sort((a, b) => b.need - a.need)
    .slice(0, isFrozen ? 0 : MOST_STREAMS);
  const rulings = [...wishes].map((wish, index) => ({
    wish,
    isAllowed: ranked.some((each) => each.tab === own && each.index === index),
  }));
  isResting.value = rulings.some(({ wish, isAllowed }) => wish.isOnScreen && !isAllowed);
  for (const { wish, isAllowed } of rulings) if (wishes.has(wish)) wish.allow(isAllowed);
}

function use(): void {
  if (!document.hidden) usedAt = Date.now();
  post();
}

function setFrozen(frozen: boolean): void {
  isFrozen = frozen;
  use();
}

for (const name of ["pointerdown", "keydown"]) addEventListener(name, use, { capture: true });
addEventListener("focus", use);
addEventListener("storage", (event) => event.key?.startsWith(PREFIX) && rule());
addEventListener("pagehide", () => setFrozen(true));
addEventListener("pageshow", () => setFrozen(false));
document.addEventListener("freeze", () => setFrozen(true));
document.addEventListener("resume", () => setFrozen(false));
document.addEventListener("visibilitychange", use);
setInterval(post, REFRESH_MS);
