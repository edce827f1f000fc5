/**
 * Which streams may be open. A browser allows six connections to a host across all its tabs, and
 * with six streams open no move could be sent. So each tab writes its requests to local storage,
 * and every tab ranks all the requests in the same way.
 */

import { signal } from "@preact/signals";
import { recall, storage } from "./storage";

const MOST_STREAMS = 4;
const PREFIX = "pegboard.tab.";
const REFRESH_MS = 20_000;
const GONE_MS = 150_000; // A hidden tab's timers may run only once a minute.

export interface StreamRequest {
  /** Whether the screen shows this stream's data. Otherwise the stream only brings invitations. */
  isOnScreen: boolean;
  /** Called each time the streams are allocated, whether or not the answer has changed. */
  allow(isAllowed: boolean): void;
}

interface TabRecord {
  postedAt: number;
  usedAt: number;
  isVisible: boolean;
  onScreen: boolean[];
}

/** Whether a stream that this tab shows was closed to make room. Using the tab reopens it. */
export const isStreamSuspended = signal(false);

const key = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("");
const requests = new Set<StreamRequest>();
let usedAt = document.hidden ? 0 : Date.now();
let isFrozen = false;
// An iPhone suspends a hidden tab with no `freeze` event, and it then cannot give up its streams.
const freezesWhenHidden = !("onfreeze" in document) && matchMedia("(pointer: coarse)").matches;

/** Asks to open a stream. Returns a function that withdraws the request. */
export function requestStream(request: StreamRequest): () => void {
  requests.add(request);
  publishRequests();
  return () => {
    requests.delete(request);
    request.allow(false);
    publishRequests();
  };
}

export function publishRequests(): void {
  if (isFrozen) storage.removeItem(key);
  else storage.setItem(key, JSON.stringify(ownRecord()));
  allocateStreams();
}

function ownRecord(): TabRecord {
  const onScreen = [...requests].map((request) => request.isOnScreen);
  return { postedAt: Date.now(), usedAt, isVisible: !document.hidden, onScreen };
}

function otherRecords(): TabRecord[] {
  const others = storage.keys().filter((other) => other.startsWith(PREFIX) && other !== key);
  return others.flatMap((other) => {
    const found = recall<TabRecord | undefined>(other, undefined);
    if (found && Math.abs(Date.now() - found.postedAt) < GONE_MS) return [found];
    storage.removeItem(other);
    return [];
  });
}

function allocateStreams(): void {
  const own = ownRecord();
  const tabs = [own, ...otherRecords()].sort((a, b) => b.usedAt - a.usedAt);
  const ranked = tabs
    .flatMap((tab, place) =>
      tab.onScreen.map((isOnScreen, index) => {
        const need = place === 0 ? 4 : 2 * Number(tab.isVisible) + Number(isOnScreen);
        return { tab, index, need };
      }),
    )
    .sort((a, b) => b.need - a.need)
    .slice(0, isFrozen ? 0 : MOST_STREAMS);
  const decisions = [...requests].map((request, index) => ({
    request,
    isAllowed: ranked.some((each) => each.tab === own && each.index === index),
  }));
  isStreamSuspended.value = decisions.some(
    ({ request, isAllowed }) => request.isOnScreen && !isAllowed,
  );
  for (const { request, isAllowed } of decisions)
    if (requests.has(request)) request.allow(isAllowed);
}

function noteUse(): void {
  if (!document.hidden) usedAt = Date.now();
  publishRequests();
}

function setFrozen(frozen: boolean): void {
  isFrozen = frozen;
  noteUse();
}

for (const name of ["pointerdown", "keydown"]) addEventListener(name, noteUse, { capture: true });
addEventListener("focus", noteUse);
addEventListener("storage", (event) => event.key?.startsWith(PREFIX) && allocateStreams());
addEventListener("pagehide", () => setFrozen(true));
addEventListener("pageshow", () => setFrozen(false));
document.addEventListener("freeze", () => setFrozen(true));
document.addEventListener("resume", () => setFrozen(false));
document.addEventListener("visibilitychange", () =>
  freezesWhenHidden ? setFrozen(document.hidden) : noteUse(),
);
setInterval(publishRequests, REFRESH_MS);
