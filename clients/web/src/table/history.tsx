import { useLayoutEffect, useRef } from "preact/hooks";
import { InlineCards } from "../cards/card";
import { Name } from "../ui";
import type { Line } from "./steps";
import { PegMark } from "./board";
import { of, type BySeat } from "./scene";
import { words } from "./words";
import "./history.css";

export function HistoryLine({ line, names }: { line: Line; names: BySeat<string> }) {
  const { seat, text, cards = [], points } = line;
  return (
    <>
      {seat !== undefined && (
        <span class="speaker">
          <PegMark seat={seat} /> <Name>{of(names, seat)}</Name>{" "}
        </span>
      )}
      {points && <b class="points">+{points}</b>} {text(names)} <InlineCards cards={cards} />
    </>
  );
}

/** The history of this game, scrolled to its latest line. */
export function GameHistory({ lines, names }: { lines: Line[]; names: BySeat<string> }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // The observer fires at once, and again when the list gets a height, as when its dialog opens.
    const sizes = new ResizeObserver(() => list.current?.scrollTo(0, list.current.scrollHeight));
    if (list.current) sizes.observe(list.current);
    return () => sizes.disconnect();
  }, [lines.length]);
  return (
    <ol class="history" ref={list} aria-label={words.history} tabIndex={0}>
      {lines.map((line) => (
        <li class={line.isHeading ? "heading" : ""}>
          <HistoryLine line={line} names={names} />
        </li>
      ))}
    </ol>
  );
}
