/** Entering scorecards by keyboard alone: a name, then its totals or its lines. */

import type { Entrant } from "@pegboard/client/v1";
import { useRef } from "preact/hooks";
import { foldForSearch, remembered, useDraft, useTask } from "../../shell";
import { Button, Choice, Failure, Form, Name, Panel, Select } from "../../ui";
import { useLive } from "../live";
import { byName, type TournamentModel } from "../model";
import { SKUNK_SPREAD, spoken } from "../wording";
import { words as shared } from "../words";
import { ActionButton, useDirect } from "./actions";
import { ImportCards } from "./paper";
import { typingOver } from "./typing-over";
import { words } from "./words";

/** The text of each box, by the box's name. */
type Typed = Partial<Record<string, string>>;

const TOTALS = ["gamePoints", "wins", "spread"] as const;
const byLines = remembered("cards-by-lines", false);

export function Cards() {
  const { model } = useLive();
  const direct = useDirect();
  const form = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useDraft<Typed>(`card.${model.id}`, {});
  const found = matching(model, typed.name ?? "");
  const entrant = found.length === 1 ? found[0] : undefined;
  const games = entrant ? model.gamesOf(entrant.number) : [];
  const boxes = () => [...(form.current?.querySelectorAll<HTMLInputElement>("input.box") ?? [])];

  const task = useTask(async () => {
    if (!entrant) throw new Error(found.length > 0 ? words.moreOfTheName : words.noneFound);
    const card = byLines.value
      ? { lines: readLines(typed, games.length, model.settings.skunkPoints) }
      : {
          games: number(typed.games),
          ...Object.fromEntries(TOTALS.map((name) => [name, number(typed[name])])),
        };
    if (
      Object.values(card)
        .flat()
        .every((each) => each === undefined)
    )
      throw new Error(words.emptyCard);
    const cards = [{ entrant: entrant.number, ...card }];
    await direct({ case: "enterCards", value: { cards } }, words.cardSaved(entrant.name));
    setTyped({});
    boxes()[0]?.focus();
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const all = boxes();
    const next = all[all.indexOf(event.target as HTMLInputElement) + 1];
    const isBox = all.includes(event.target as HTMLInputElement);
    if (event.key === "Escape") setTyped({});
    if (!isBox || !["Enter", "/"].includes(event.key) || !next || !entrant) return;
    event.preventDefault();
    next.focus();
  };
  const box = (name: string, label: string, placeholder = "") => (
    <input
      class="box"
      aria-label={label}
      autocomplete="off"
      autoCorrect="off"
      placeholder={placeholder}
      value={typed[name] ?? ""}
      onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      {...typingOver}
    />
  );
  const labelled = (name: string, label: string, placeholder?: string) => (
    <label key={name} class={`field ${name}`}>
      {label}
      {box(name, label, placeholder)}
    </label>
  );
  const open = (chosen: Entrant) => {
    setTyped(written(model, chosen));
    boxes()[0]?.focus();
  };
  const others = byName(model.state.entrants).filter((each) => each !== entrant);
  const stored = entrant && model.card(entrant.number);
  return (
    <Panel title={words.cards} actions={<ImportCards />}>
      <Choice
        label={words.enterBy}
        value={byLines.value}
        onChange={(value) => (byLines.value = value)}
        options={[
          [false, words.byTotals],
          [true, words.byLines],
        ]}
        hint={byLines.value ? words.linesHint : words.totalsHint}
      />
      <div class="card-entry" ref={form} onKeyDown={onKeyDown}>
        <Form onSubmit={task.run} survivesReload>
          <div class="card-boxes">
            {labelled("name", shared.player)}
            {!byLines.value && [
              labelled("gamePoints", shared.gamePoints, "13"),
              labelled("wins", words.wins, "6"),
              labelled("spread", shared.spread, "+74"),
              entrant?.withdrawn && labelled("games", shared.games, String(games.length)),
            ]}
          </div>
          <p class="whose" role="status">
            {entrant ? (
              <strong>
                <Name>{entrant.name}</Name>
              </strong>
            ) : (
              found.slice(0, 6).map(withNumber).join(", ")
            )}
            {stored && <small> {words.was(spoken(stored))}</small>}
          </p>
          {byLines.value && (
            <ol class="card-lines">
              {games.map(({ opponent }, n) => (
                <li key={n}>
                  <Select
                    label={words.gameNumber(n + 1)}
                    value={number(typed[`opponent${n}`]) ?? opponent}
                    onChange={(chosen) => setTyped({ ...typed, [`opponent${n}`]: String(chosen) })}
                    options={[
                      [0, words.nobody],
                      ...others.map((each) => [each.number, each.name] as const),
                    ]}
                  />
                  {box(`line${n}`, `${shared.spread}, ${words.gameNumber(n + 1)}`)}
                </li>
              ))}
            </ol>
          )}
          <Failure error={task.error} />
          <div class="row">
            <Button submit kind="primary" isBusy={task.isBusy}>
              {words.saveCard}
            </Button>
            {stored && (
              <ActionButton
                kind="quiet"
                act={{ case: "enterCards", value: { cards: [{ entrant: stored.entrant }] } }}
                done={words.cardTakenAway}
                ask={[words.takeCardAwayAsk, spoken(stored)]}
                onDone={() => setTyped({})}
              >
                {words.takeCardAway}
              </ActionButton>
            )}
          </div>
        </Form>
      </div>
      <ul class="card-list">
        {byName(model.state.entrants).map((each) => {
          const card = model.card(each.number);
          return (
            <li key={each.number}>
              <button type="button" class={card ? "in" : ""} onClick={() => open(each)}>
                <Name>{each.name}</Name> <span>{card ? spoken(card) : "…"}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

/** The whole name, or else the beginnings of any of its words and of the member number. */
function matching(model: TournamentModel, typed: string): Entrant[] {
  const wanted = foldForSearch(typed);
  const split = (text: string) => foldForSearch(text).split(/[\s()]+/);
  const { entrants } = model.state;
  const isShared = entrants.some(({ name }) => foldForSearch(name).startsWith(`${wanted} (`));
  const whole = entrants.filter(({ name }) => foldForSearch(name) === wanted);
  if (!wanted || (whole.length > 0 && !isShared)) return whole;
  return entrants.filter(({ name, memberNumber }) =>
    split(typed).every((part) =>
      [...split(name), memberNumber].some((word) => word.startsWith(part)),
    ),
  );
}

function withNumber({ name, memberNumber }: Entrant): string {
  return memberNumber ? `${name} #${memberNumber}` : name;
}

function number(text = ""): number | undefined {
  const plain = text.trim().replace(/[−–]/, "-");
  if (plain && !/^[-+]?\d{1,4}$/.test(plain)) throw new Error(words.noNumber(text));
  return plain ? Number(plain) : undefined;
}

/** A line is a spread. Game points before it, as in 2-7 or 2?, are for a card that is at odds. */
function readLines(typed: Typed, games: number, skunkPoints: number) {
  const texts = Array.from({ length: games }, (_, n) => typed[`line${n}`]?.trim() ?? "");
  while (texts.at(-1) === "") texts.pop();
  return texts.map((text, n) => {
    const [, points, rest = text] = /^(\d) ?([-+−–]\d+|\?)$/.exec(text) ?? [];
    const spread = rest === "?" ? 0 : number(rest);
    if (spread === undefined) throw new Error(words.noSpread(n + 1));
    const worth = spread >= SKUNK_SPREAD ? skunkPoints : spread > 0 ? 2 : 0;
    return { opponent: number(typed[`opponent${n}`]), gamePoints: number(points) ?? worth, spread };
  });
}

/** The boxes' text for an entrant's card as it stands, so that it can be corrected. */
function written(model: TournamentModel, { number: entrant, name }: Entrant): Typed {
  const card = model.card(entrant);
  const sign = (spread = 0) => `${spread > 0 ? "+" : ""}${spread}`;
  if (!card) return { name };
  const typed: Typed = {
    name,
    gamePoints: String(card.gamePoints),
    wins: String(card.wins),
    spread: sign(card.spread),
    games: String(card.games),
  };
  card.lines.forEach(({ opponent, gamePoints, spread }, n) => {
    const isPlain = spread !== 0 && gamePoints > 0 === spread > 0;
    typed[`line${n}`] = isPlain ? sign(spread) : `${gamePoints}${spread ? sign(spread) : "?"}`;
    typed[`opponent${n}`] = String(opponent);
  });
  return typed;
}
