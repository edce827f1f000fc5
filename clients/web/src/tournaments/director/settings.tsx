/** A field for every setting. Those that the others make meaningless are left out. */

import { Counting, Entry, Format, OddField } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Checkbox, Choice, Field, Panel, Select } from "../../ui";
import { hasSetRounds, type TournamentModel, type Settings } from "../model";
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
      props.onChange({ ...props.edits, [name]: value, ...implied({ ...settings, [name]: value }) }),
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
  const isKnockout = format === Format.KNOCKOUT;
  const formats = [Format.QUALIFYING, Format.SWISS, Format.ROUND_ROBIN, Format.KNOCKOUT];
  const more = (
    <div class="columns">
      <Panel title={words.theRounds}>
        {flag("directorStartsRounds")}
        {!isKnockout && count("gamesPerPairing", 1, 1000)}
        {hasSetRounds(settings) &&
          choice("oddField", [
            [OddField.BYE, words.getsBye],
            [OddField.PLAY_AFTERWARDS, words.playsAfterwards],
          ])}
        {flag("forBots")}
        {forBots && flag("duplicate")}
        {!settings.duplicate && flag("rated")}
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
function implied(settings: Settings): Partial<Settings> {
  const { playoff, overTheBoard, duplicate, rated, forBots } = settings;
  return {
    ...(playoff && settings.format === Format.KNOCKOUT && { playoff: false }),
    ...(overTheBoard && forBots && { overTheBoard: false }),
    ...(duplicate && !forBots && { duplicate: false }),
    ...(rated && duplicate && { rated: false }),
  };
}

function fixedSettings(model: TournamentModel): (keyof Settings)[] {
  const fixed: (keyof Settings)[] = [];
  if (model.state.entrants.length > 0 && !model.settings.rated) fixed.push("rated");
  if (model.knockout.length > 0) fixed.push("rounds", "playoff", "playoffSize");
  if (model.isRegistering) return fixed;
  return [
    ...fixed,
    "format",
    "gamesPerPairing",
    "oddField",
    "forBots",
    "duplicate",
    "rated",
    "target",
  ];
}
