import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CreateTournamentRequestSchema } from "@pegboard/client/v1";
import { go, href, needName, useDraft, useTask } from "../../shell";
import { Button, Failure, Form, Screen } from "../../ui";
import type { Settings } from "../model";
import { tournaments } from "../live";
import { words as shared } from "../words";
import { FileButton } from "./file-button";
import { PRESETS, type Preset } from "./presets";
import { SettingsFields } from "./settings";
import { words } from "./words";

export function Create() {
  const [preset, setPreset] = useDraft<Preset>("preset", "club-night");
  const [edits, setEdits] = useDraft<Partial<Settings>>("new-tournament", {});
  const name = edits.name ?? words.presets[preset].name;
  const task = useTask(() => create({ preset, settings: { ...edits, name } }));
  const choose = (chosen: Preset) => {
    setPreset(chosen);
    setEdits(
      Object.fromEntries(Object.entries(edits).filter(([key]) => /^(name|season)$/.test(key))),
    );
  };
  return (
    <Screen title={shared.hostOne} lead={words.createLead}>
      <Form onSubmit={task.run} survivesReload>
        <fieldset class="presets">
          <legend class="visually-hidden">{words.preset}</legend>
          {(Object.keys(PRESETS) as Preset[]).map((each) => (
            <label class="panel">
              <input
                type="radio"
                name="preset"
                checked={each === preset}
                onChange={() => choose(each)}
              />
              <strong>{words.presets[each].name}</strong>
              <small>{words.presets[each].about}</small>
            </label>
          ))}
        </fieldset>
        <SettingsFields
          base={{ ...PRESETS[preset], name }}
          edits={edits}
          onChange={setEdits}
          isBrief
        />
        <Failure error={task.error} />
        <div class="row">
          <Button submit kind="primary" size="large" isBusy={task.isBusy}>
            {words.create}
          </Button>
          <FileButton
            text={words.fromToml}
            accept=".toml,.txt"
            onFile={(toml) => create({ toml })}
          />
        </div>
      </Form>
    </Screen>
  );
}

async function create(request: MessageInitShape<typeof CreateTournamentRequestSchema>) {
  if (!(await needName())) return;
  const { state } = await tournaments.createTournament(request);
  go(href("t", state?.tournament?.id ?? ""));
}
