import { useLayoutEffect, useRef } from "preact/hooks";
import { Chips } from "../cards/card";
import { Name } from "../ui";
import type { Line } from "./beats";
import { PegMark } from "./board";
import { of, type BySeat } from "./scene";
import { words } from "./words";
import "./story.css";

export function Said({ line, names }: { line: Line; names: BySeat<string> }) {
  const { seat, text, cards = [], points } = line;
  return (
    <>
      {seat !== undefined && (
        <span class="speaker">
          <PegMark seat={seat} /> <Name>{of(names, seat)}</Name>{" "}
        </span>
      )}
      {points && <b class="points">+{points}</b>} {text(names)} <Chips cards={cards} />
    </>
  );
}

/** Everything said in this game, scrolled to the latest. */
export function Story({ lines, names }: { lines: Line[]; names: BySeat<string> }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // It reports at once, and again when the list gets a height, as in a dialog that is opening.
    const sizes = new ResizeObserver(() => list.current?.scrollTo(0, list.current.scrollHeight));
    if (list.current) sizes.observe(list.current);
    return () => sizes.disconnect();
  }, [lines.length]);
  return (
    <ol class="story" ref={list} aria-label={words.story} tabIndex={0}>
      {lines.map((line) => (
        <li class={line.isHeading ? "heading" : ""}>
          <Said line={line} names={names} />
        </li>
      ))}
    </ol>
  );
}
