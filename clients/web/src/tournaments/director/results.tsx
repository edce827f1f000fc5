/** Entering and correcting a round's results on one screen. */

import type { Round } from "@pegboard/client/v1";
import { useEffect, useRef, useState } from "preact/hooks";
import { remembered, useTask } from "../../shell";
import { Button, Confirm, Failure, Form, Notice, Panel } from "../../ui";
import { useLive } from "../live";
import { openTables, type TournamentModel } from "../model";
import { Unpaired, RoundPicker } from "../pairings";
import { resultSentence, roundName } from "../wording";
import { words as shared } from "../words";
import { useDirect } from "./actions";
import { ResultLine } from "./result-line";
import { Ruling } from "./ruling";
import { isBlank, isSame, linesOf, read, type Line, type Typed } from "./sheet";
import { words } from "./words";

/**
 * Typed scores, by tournament and line. They are stored, so that no update or reload loses them.
 */
const unsaved = remembered<Partial<Record<string, Partial<Record<string, Typed>>>>>("results", {});

export function hasUnsavedResults(model: TournamentModel): boolean {
  const drafts = unsaved.value[model.id] ?? {};
  return model.state.rounds.some((round) =>
    linesOf(round).some(({ key }) => !isBlank(drafts[key])),
  );
}

export function Results() {
  const { model } = useLive();
  const [chosen, choose] = useState<number>();
  const drafts = unsaved.value[model.id] ?? {};
  const { rounds } = model.state;
  const current =
    (model.isOnPaper && rounds.find((each) => openTables(each).length > 0)) || model.latest;
  // The players may finish a round by themselves. It stays in view while it has unsaved scores.
  const typedIn = rounds.find((round) => linesOf(round).some(({ key }) => drafts[key]));
  const round = rounds[(chosen ?? 0) - 1] ?? typedIn ?? current;
  if (!round) return null;
  const onChoose = (other: Round) =>
    choose(other === current && !typedIn ? undefined : other.number);
  return (
    <Panel
      title={words.resultsOf(roundName(round))}
      actions={<RoundPicker round={round} onChange={onChoose} />}
    >
      {model.latest && round !== model.latest && !model.isOnPaper && (
        <Notice kind="warning">
          {words.earlierRound}{" "}
          <Button size="small" onClick={() => model.latest && onChoose(model.latest)}>
            {words.goTo(roundName(model.latest))}
          </Button>
        </Notice>
      )}
      <Sheet round={round} onSaved={() => round === current && choose(undefined)} />
      <Unpaired round={round} />
    </Panel>
  );
}

function Sheet({ round, onSaved }: { round: Round; onSaved: () => void }) {
  const { model } = useLive();
  const { target } = model.settings;
  const direct = useDirect();
  const sheet = useRef<HTMLDivElement>(null);
  const [ruling, setRuling] = useState<Line>();
  const [isAsking, setAsking] = useState(false);
  const [saves, setSaves] = useState(0);
  const drafts = unsaved.value[model.id] ?? {};
  const lines = linesOf(round);

  const typed = lines.filter(({ key }) => !isBlank(drafts[key]));
  const entries = typed.flatMap(({ key, pairing, game }) => {
    const result = read(drafts[key] ?? ["", ""], pairing, target);
    return game && result ? [{ key, pairing, game, result }] : [];
  });
  const overriding = entries.filter(({ pairing, game, result }) =>
    game.result ? !isSame(game.result, result) : game.matchId && !pairing.overTheBoard,
  );

  const focus = (selector: string) => sheet.current?.querySelector<HTMLElement>(selector)?.focus();
  const save = async (cancel?: AbortSignal) => {
    const results = entries.map(({ pairing, game, result }) => ({
      pairingId: pairing.id,
      game: game.number,
      result,
    }));
    await direct({ case: "enterResults", value: { results } }, words.saved(results.length), cancel);
    for (const { key } of entries) {
      const isAsSent = String(unsaved.value[model.id]?.[key]) === String(drafts[key]);
      if (isAsSent) setDraft(model.id, key, undefined);
    }
    onSaved();
    setSaves(saves + 1);
  };
  const saving = useRef<{ keys: string[]; controller: AbortController }>(undefined);
  const onDraft = (key: string, draft: Typed | undefined) => {
    // Clearing a line must also stop a save of it that is waiting for the connection.
    if (isBlank(draft) && saving.current?.keys.includes(key)) saving.current.controller.abort();
    setDraft(model.id, key, draft);
  };
  const task = useTask(async () => {
    const bad = typed.find(({ key }) => !entries.some((entry) => entry.key === key));
    if (bad) {
      focus(`[data-line="${bad.key}"] input`);
      throw new Error(`${shared.table} ${bad.pairing.table}: ${words.badScore(target)}`);
    }
    if (overriding.length > 0) setAsking(true);
    else if (entries.length > 0) {
      saving.current = { keys: entries.map(({ key }) => key), controller: new AbortController() };
      await save(saving.current.controller.signal);
    }
  });
  useEffect(() => {
    const isIdle = !sheet.current?.querySelector("input:focus");
    if (saves && isIdle && !matchMedia("(pointer: coarse)").matches) focus(".open input");
  }, [saves]);

  const focusNextLine = (from: number) => {
    const next = lines
      .slice(from + 1)
      .find(({ key, game }) => game && !game.result && !drafts[key]);
    focus(next ? `[data-line="${next.key}"] input` : "[type=submit]");
  };
  const ruled = round.pairings.find(({ id }) => id === ruling?.pairing.id);
  return (
    <div class="stack" ref={sheet}>
      <p class="soft with-keyboard">{words.sheetHint}</p>
      <p class="soft on-touch">{words.touchHint}</p>
      <Form onSubmit={task.run} survivesReload>
        <ol class="sheet">
          {lines.map((line, index) => (
            <ResultLine
              key={line.key}
              line={line}
              draft={drafts[line.key]}
              onDraft={(draft) => onDraft(line.key, draft)}
              onEnter={() => focusNextLine(index)}
              onMore={() => setRuling(line)}
            />
          ))}
        </ol>
        <Failure error={task.error} />
        <div class="row">
          <Button submit kind={typed.length > 0 ? "primary" : "plain"} isBusy={task.isBusy}>
            {words.save(typed.length)}
          </Button>
          {typed.length > 0 && <small class="with-keyboard">{words.escapeHint}</small>}
        </div>
      </Form>
      {ruled && (
        <Ruling
          round={round}
          pairing={ruled}
          game={ruling?.game?.number}
          onClose={() => setRuling(undefined)}
        />
      )}
      {isAsking && (
        <Confirm
          title={words.replaceAsk}
          action={words.save(entries.length)}
          onConfirm={save}
          onClose={() => setAsking(false)}
        >
          {overriding.map(({ pairing, game, result }) => (
            <p>
              <small class="under">
                {shared.table} {pairing.table}.{" "}
                {game.result
                  ? words.was(resultSentence(model, pairing, game.result))
                  : words.callsOff}
              </small>
              <strong>{resultSentence(model, pairing, result)}</strong>
            </p>
          ))}
        </Confirm>
      )}
    </div>
  );
}

function setDraft(tournamentId: string, key: string, draft: Typed | undefined): void {
  const drafts = { ...unsaved.value[tournamentId], [key]: draft };
  const isEmpty = !Object.values(drafts).some(Boolean);
  unsaved.value = { ...unsaved.value, [tournamentId]: isEmpty ? undefined : drafts };
}
