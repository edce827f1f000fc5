import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CreateTournamentRequestSchema } from "@pegboard/client/v1";
import { goLater, href, me, needName, useDraft, useLoad, useTask } from "../../shell";
import { Button, Failure, Form, Screen, Select } from "../../ui";
import { recentTournaments } from "../../home/entered";
import { clubName } from "../club/name";
import type { Settings } from "../model";
import { clubs, tournaments } from "../live";
import { words as shared } from "../words";
import { FileButton } from "./file-button";
import { PRESETS, type Preset } from "./presets";
import { SettingsFields } from "./settings";
import { words } from "./words";

export function Create() {
  const [preset, setPreset] = useDraft<Preset>("preset", "club-night");
  const [edits, setEdits] = useDraft<Partial<Settings>>("new-tournament", {});
  const name = edits.name ?? words.presets[preset].name;
  const known = useLoad(usualClubAndSeason, []).value;
  const [chosenClub, setClub] = useDraft("new-tournament-club", "");
  const clubId = chosenClub || known?.clubId;
  const task = useTask(() => create({ preset, clubId, settings: { ...edits, name } }));
  const choose = (chosen: Preset) => {
    setPreset(chosen);
    setEdits(
      Object.fromEntries(
        Object.entries(edits).filter(([key]) => /^(name|season|seasonScoring)$/.test(key)),
      ),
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
        {known && known.clubs.length > 1 && (
          <Select
            label={words.theClub}
            value={clubId}
            onChange={(id = "") => setClub(id)}
            options={known.clubs.map((club) => [club.id, clubName(club)])}
          />
        )}
        {known?.lastSeason.season && edits.season === undefined && (
          <div class="row">
            <Button size="small" onClick={() => setEdits({ ...edits, ...known.lastSeason })}>
              {words.sameSeason(known.lastSeason.season)}
            </Button>
          </div>
        )}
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
            onFile={(toml) => create({ toml, clubId })}
          />
        </div>
      </Form>
    </Screen>
  );
}

/** The clubs that the player directs, with the club and the season of their latest night. */
async function usualClubAndSeason(options: { signal: AbortSignal }) {
  if (!me.value || me.value.onlyTournamentId) return undefined;
  const directed = (await clubs.listClubs({}, options)).clubs;
  const latest = (await recentTournaments(options)).find(({ clubId }) =>
    directed.some(({ id }) => id === clubId),
  );
  return {
    clubs: directed,
    clubId: latest?.clubId ?? me.value.id,
    // The scoring comes too, or one night on paper would change how the whole season is counted.
    lastSeason: {
      season: latest?.settings?.season,
      seasonScoring: latest?.settings?.seasonScoring,
    },
  };
}

async function create(request: MessageInitShape<typeof CreateTournamentRequestSchema>) {
  if (!(await needName())) return;
  const goOn = goLater();
  const { state } = await tournaments.createTournament(request);
  goOn(href("t", state?.tournament?.id ?? ""));
}
