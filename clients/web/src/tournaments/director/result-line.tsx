import { ResultKind } from "@pegboard/client/v1";
import { useEffect, useId } from "preact/hooks";
import { Button, Name, Tag } from "../../ui";
import { isDisputed, nextGame, type Side } from "../model";
import { gameLink, useLive } from "../live";
import { playedResult, remark, resultSentence, sideScore } from "../wording";
import { words as shared } from "../words";
import { GamesWon } from "./games-won";
import { isBlank, isSame, read, written, type Line, type Typed } from "./sheet";
import { typingOver } from "./typing-over";
import { words } from "./words";

interface Props {
  line: Line;
  draft: Typed | undefined;
  onDraft: (draft: Typed | undefined) => void;
  onEnter: () => void;
  onMore: () => void;
}

/** One game on the results sheet. */
export function ResultLine(props: Props) {
  const { model } = useLive();
  const { target } = model.settings;
  const { line, draft, onDraft } = props;
  const { pairing, game } = line;
  const id = useId();
  const names = model.names(pairing);
  const result = draft ? read(draft, pairing, target) : game?.result;
  const isBad = !isBlank(draft) && !result;
  const winner = game ? result?.winner : pairing.winner;
  const several = game && pairing.gameCount > 1 ? words.gameNumber(game.number) : "";
  const place = [`${shared.table} ${pairing.table}`, several].filter(Boolean).join(", ");

  const dropIfBlank = () => {
    if (draft && isBlank(draft)) onDraft(undefined);
  };
  useEffect(dropIfBlank, []); // A reload fires no blur event, so a blank draft may be left.

  const onKeyDown = (event: KeyboardEvent, side: Side) => {
    const row = (event.target as HTMLElement).closest("li");
    const focus = (within: Element | null | undefined, box: number) =>
      within?.querySelectorAll("input")[box]?.focus();
    if (event.key === "Enter" && isBad) focus(row, draft?.[1 - side] ? side : 1 - side);
    else if (event.key === "Enter") props.onEnter();
    else if (event.key === "ArrowDown") focus(row?.nextElementSibling, side);
    else if (event.key === "ArrowUp") focus(row?.previousElementSibling, side);
    else if (event.key === "Escape") onDraft(undefined);
    else return;
    event.preventDefault();
  };
  const box = (side: Side) => {
    if (!game) return <span class="box">{sideScore(pairing, side)}</span>;
    // Typing over a result clears the other box, so that one number can change the winner.
    const type = (text: string) =>
      onDraft(side ? [draft?.[0] ?? "", text] : [text, draft?.[1] ?? ""]);
    return (
      <input
        class="box"
        aria-label={`${place}: ${names[side]}`}
        aria-describedby={id}
        aria-invalid={isBad}
        inputMode="numeric"
        autocomplete="off"
        maxLength={4}
        value={(draft ?? written(game.result, pairing))[side]}
        placeholder={result?.kind === ResultKind.PLAYED ? String(target) : ""}
        onInput={(event) => type(event.currentTarget.value)}
        {...typingOver}
        onBlur={dropIfBlank}
        onKeyDown={(event) => onKeyDown(event, side)}
      />
    );
  };
  const name = (side: Side) => (
    <span class={`who-${side} ${winner === pairing.entrants[side] ? "won" : ""}`}>
      <Name>{names[side]}</Name>
    </span>
  );
  const state = draft ? "typed" : game && !game.result ? "open" : "";
  return (
    <li class={state} data-line={line.key}>
      <span class="at">
        <span class="visually-hidden">{shared.table} </span>
        {pairing.table}
        {several && <small class="under">{several}</small>}
      </span>
      {name(0)}
      {box(0)}
      {box(1)}
      {name(1)}
      <span class="status" id={id}>
        {isBad ? <small class="bad">{words.badScore(target)}</small> : <Status {...props} />}
      </span>
      <Button size="small" kind="quiet" label={`${words.more}: ${place}`} onClick={props.onMore}>
        {words.more}
      </Button>
    </li>
  );
}

function Status({ line: { round, pairing, game }, draft, onDraft }: Props) {
  const { model, link } = useLive();
  const { target } = model.settings;
  if (!game) return <a href={link("games", pairing.id)}>{shared.games}</a>;
  const typed = draft && read(draft, pairing, target);
  if (typed) {
    const replaced = !isSame(game.result, typed) && game.result;
    return (
      <>
        <Tag kind="warning">{words.notSaved}</Tag> <small>{remark(typed, target)}</small>
        {replaced && (
          <small class="under">{words.was(resultSentence(model, pairing, replaced))}</small>
        )}
      </>
    );
  }
  if (game.result) {
    return (
      <>
        <Tag kind="good">{words.isSaved}</Tag> <small>{remark(game.result, target)}</small>
        {game.result.kind === ResultKind.UNSCORED && game.number === 1 && (
          <GamesWon pairing={pairing} />
        )}
      </>
    );
  }
  if (game.reports.length > 0) {
    return (
      <>
        {isDisputed(game) && <Tag kind="bad">{shared.disputed}</Tag>}
        {game.reports.map(({ entrant, scores }) => (
          <Button
            size="small"
            onClick={() => onDraft(written(playedResult(pairing, scores), pairing))}
          >
            {shared.theySay(model.name(entrant))} {scores.join("–")}
          </Button>
        ))}
      </>
    );
  }
  if (
    round.bracketSize > 0 &&
    pairing.gameCount > 1 &&
    pairing.overTheBoard &&
    game === nextGame(pairing)
  ) {
    return <GamesWon pairing={pairing} />;
  }
  if (game.matchId) return <a href={gameLink(game)}>{words.watchOnline}</a>;
  return <small>{pairing.overTheBoard ? shared.realCards : shared.online}</small>;
}
