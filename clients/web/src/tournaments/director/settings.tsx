/** A field for every setting. Those that the others make meaningless are left out. */

import {
  Counting,
  Entry,
  Format,
  OddField,
  PlayoffFormat,
  RoundKind,
  SeasonScoring,
} from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Checkbox, Choice, Field, Panel, Select, TimeField } from "../../ui";
import { hasSetRounds, isBracket, type TournamentModel, type Settings } from "../model";
import { words as shared } from "../words";
import { words } from "./words";

type Named<Kind> = { [N in keyof Settings]: Settings[N] extends Kind ? N : never }[keyof Settings];

const WEEK = 7 * 24 * 3600;

export function SettingsFields(props: {
  base: Settings;
  edits: Partial<Settings>;
  onChange: (edits: Partial<Settings>) => void;
  /** Whether to collapse the settings that most evenings leave alone. */
  isBrief?: boolean;
  model?: TournamentModel;
}) {
  const settings = { ...props.base, ...props.edits };
  const fixed = props.model ? fixedSettings(props.model) : [];
  const bind = <N extends keyof Settings>(name: N) => ({
    ...words.settings[name],
    value: settings[name],
    onChange: (value: Settings[N]) =>
      props.onChange({
        ...props.edits,
        [name]: value,
        ...implied({ ...settings, [name]: value }, props.base),
      }),
  });
  const lockable = (name: keyof Settings, field: ComponentChildren) => (
    <fieldset key={name} class="lockable" disabled={fixed.includes(name)}>
      {field}
    </fieldset>
  );
  const count = (name: Named<number>, min: number, max: number, step: number | "any" = 1) =>
    lockable(name, <NumberField {...bind(name)} min={min} max={max} step={step} />);
  const flag = (name: Named<boolean>) => lockable(name, <Checkbox {...bind(name)} />);
  const choice = <N extends keyof Settings>(name: N, options: [Settings[N], string][]) =>
    lockable(name, <Choice {...bind(name)} options={options} />);

  const { format, playoff, forBots } = settings;
  const isKnockout = isBracket(settings);
  const isRotation = format === Format.ROTATION;
  const formats = [
    Format.QUALIFYING,
    Format.SWISS,
    Format.ROTATION,
    Format.ROUND_ROBIN,
    Format.KNOCKOUT,
    Format.DOUBLE_ELIMINATION,
  ];
  const more = (
    <div class="columns">
      <Panel title={words.theRounds}>
        {!isRotation && flag("directorStartsRounds")}
        {!isKnockout && count("gamesPerPairing", 1, 1000)}
        {hasSetRounds(settings) &&
          choice("oddField", [
            [OddField.PLAY_AFTERWARDS, words.playsAfterwards],
            [OddField.BYE, words.getsBye],
          ])}
        {!isRotation && flag("forBots")}
        {forBots && flag("duplicate")}
        {!settings.duplicate && !isRotation && flag("rated")}
        {count("skunkPoints", 2, 4)}
        <TieBreaks {...bind("tieBreaks")} />
      </Panel>
      <Panel title={words.theGames}>
        {choice("target", [
          [121, "121"],
          [61, "61"],
        ])}
        {choice("counting", [
          [Counting.AUTOMATIC, words.automatic],
          [Counting.MANUAL, words.manual],
          [Counting.MUGGINS, words.muggins],
        ])}
        {count("waitSeconds", 1, WEEK, "any")}
        {count("perMoveSeconds", 0, WEEK, "any")}
        {count("reserveSeconds", 0, WEEK, "any")}
      </Panel>
    </div>
  );
  return (
    <>
      <div class="columns">
        <Panel title={words.theEvent}>
          <Field {...bind("name")} required maxLength={80} />
          {!forBots &&
            !isRotation &&
            choice("overTheBoard", [
              [false, words.onPhones],
              [true, words.withCards],
            ])}
          {choice("entry", [
            [Entry.CODE, words.entryCode],
            [Entry.ROSTER, words.entryRoster],
            [Entry.OPEN, words.entryOpen],
          ])}
          <Field {...bind("season")} maxLength={80} />
          {settings.season &&
            choice("seasonScoring", [
              [SeasonScoring.SUM, words.everyPoint],
              [SeasonScoring.GRASS_ROOTS, words.cardsOfTwelve],
            ])}
          {!settings.overTheBoard && (props.model?.isRegistering ?? true) && (
            <TimeField {...bind("startTime")} />
          )}
        </Panel>
        <Panel title={words.theFormat}>
          {lockable(
            "format",
            <Select
              {...bind("format")}
              hint={words.formats[format]}
              options={formats.map((each) => [each, shared.formats[each]])}
            />,
          )}
          {hasSetRounds(settings) && count("rounds", 1, 50)}
          {!isKnockout && flag("playoff")}
          {playoff && count("playoffSize", 0, 2000)}
          {playoff &&
            choice("playoffFormat", [
              [PlayoffFormat.KNOCKOUT, shared.formats[Format.KNOCKOUT]],
              [PlayoffFormat.DOUBLE_ELIMINATION, shared.formats[Format.DOUBLE_ELIMINATION]],
            ])}
          {(playoff || isKnockout) && count("bestOf", 1, 999, 2)}
        </Panel>
      </div>
      {props.isBrief ? (
        <details
          class="more-settings"
          onInvalidCapture={(event) => (event.currentTarget.open = true)}
        >
          <summary>{words.moreSettings}</summary>
          {more}
        </details>
      ) : (
        more
      )}
    </>
  );
}

interface TextSetting {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

/** A list for each tie-break in order, and an empty one to add another. */
function TieBreaks({ label, value, onChange }: TextSetting) {
  const chosen = value.split(", ").filter(Boolean);
  const all = Object.keys(shared.tieBreaks);
  const choose = (place: number, name: string) => {
    const swapped = chosen.map((each) => (each === name ? chosen[place] : each));
    swapped[place] = name;
    onChange(swapped.filter(Boolean).join(", "));
  };
  return [...chosen, ""]
    .slice(0, all.length)
    .map((name, place) => (
      <Select
        label={`${label} ${place + 1}`}
        value={name}
        onChange={(picked) => choose(place, picked)}
        options={["", ...all].map((each) => [each, shared.tieBreaks[each] ?? "–"])}
      />
    ));
}

/** This keeps the typed text, so that "1." or an empty box is not rewritten during typing. */
function NumberField(props: {
  label: string;
  value: number;
  onChange: (value: number) => void;
  min: number;
  max: number;
  step: number | "any";
}) {
  const [typed, setTyped] = useState<string>();
  const isCurrent = typed !== undefined && Number(typed) === props.value;
  const change = (text: string) => {
    setTyped(text);
    props.onChange(Number(text));
  };
  const value = isCurrent ? typed : String(props.value);
  return <Field {...props} type="number" required value={value} onChange={change} />;
}

/**
 * The settings to switch off because other settings make them meaningless and hide their fields.
 */
function implied(settings: Settings, base: Settings): Partial<Settings> {
  const { playoff, overTheBoard, duplicate, rated, forBots } = settings;
  return {
    ...(playoff && isBracket(settings) && { playoff: false }),
    ...(overTheBoard && forBots && { overTheBoard: false }),
    ...(duplicate && !forBots && { duplicate: false }),
    ...(rated && duplicate && { rated: false }),
    ...(!hasSetRounds(settings) && { rounds: base.rounds }),
    ...(settings.format === Format.ROTATION && {
      overTheBoard: true,
      forBots: false,
      rated: false,
    }),
    ...(overTheBoard && settings.startTime && { startTime: "" }),
  };
}

function fixedSettings(model: TournamentModel): (keyof Settings)[] {
  const fixed: (keyof Settings)[] = [];
  if (model.state.entrants.length > 0 && !model.settings.rated) fixed.push("rated");
  if (model.knockout.length > 0) fixed.push("rounds", "playoff", "playoffSize", "playoffFormat");
  if (
    model.state.rounds.some(({ kind }) => kind === RoundKind.MAKE_UP) ||
    model.knockout.length > 0
  )
    fixed.push("oddField");
  if (model.isRegistering) return fixed;
  return [
    ...fixed,
    "format",
    "gamesPerPairing",
    "skunkPoints",
    "forBots",
    "duplicate",
    "rated",
    "target",
  ];
}
