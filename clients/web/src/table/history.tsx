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
  const scrollToEnd = () => list.current?.scrollTo(0, list.current.scrollHeight);
  useLayoutEffect(scrollToEnd, [lines.length]);
  useLayoutEffect(() => {
    // The list has no height until its dialog opens.
    const sizes = new ResizeObserver(scrollToEnd);
    if (list.current) sizes.observe(list.current);
    return () => sizes.disconnect();
  }, []);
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
