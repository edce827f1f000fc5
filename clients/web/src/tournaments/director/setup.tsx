/** The settings tab: changing the settings, and who directs. */

import type { EntrantCode } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { client, isOperator, me, useDraft, useLoad, useTask } from "../../shell";
import { Button, Dialog, Failure, Field, Form, Name, Panel } from "../../ui";
import type { Settings } from "../model";
import { useLive } from "../live";
import { ActionButton, useDirect } from "./actions";
import { SignInCode } from "./entrant";
import { SettingsFields } from "./settings";
import { words } from "./words";

export function Setup() {
  const { model } = useLive();
  const direct = useDirect();
  // Only what is edited is sent, so another director's change to something else stands.
  const [edits, setEdits] = useDraft<Partial<Settings>>(`settings.${model.id}`, {});
  const task = useTask(async () => {
    await direct({ case: "changeSettings", value: edits }, words.settingsSaved);
    setEdits((now) => (now === edits ? {} : now));
  });
  return (
    <>
      <Form onSubmit={task.run} survivesReload>
        <SettingsFields base={model.settings} edits={edits} onChange={setEdits} model={model} />
        <Failure error={task.error} />
        <div class={Object.keys(edits).length > 0 ? "row unsaved" : "row"}>
          <Button submit kind="primary" isBusy={task.isBusy}>
            {words.saveSettings}
          </Button>
          {!model.isRegistering && <small>{words.someAreFixed}</small>}
        </div>
      </Form>
      <Directors />
    </>
  );
}

function Directors() {
  const listed = useLive().model.tournament.directors;
  // A tournament stores its directors' names as they were, but actions need their current names.
  const current = useLoad(
    (options) =>
      Promise.all(
        listed.map(async (director) => {
          const request = { player: { case: "id", value: director.id } } as const;
          const found = await client.players.getPlayer(request, options).catch(() => undefined);
          return found?.player ?? director;
        }),
      ),
    [listed.map(({ id }) => id).join()],
  );
  const directors = current.value ?? listed;
  const direct = useDirect();
  const [typed, setTyped] = useState("");
  const [issued, setIssued] = useState<EntrantCode>();
  const task = useTask(async () => {
    const value = { playerName: typed, isDirector: true };
    await direct({ case: "setDirector", value }, words.nowDirects(typed));
    setTyped("");
  });
  return (
    <Panel title={words.directors}>
      {directors.map(({ id, name }) => (
        <div key={id} class="row between">
          <strong>
            <Name>{name}</Name>
          </strong>
          <div class="row">
            {(id === me.value?.id || isOperator.value) && (
              <ActionButton
                size="small"
                act={{ case: "newCode", value: { directorName: name } }}
                done=""
                ask={[words.newCodeAsk(name), words.directorCodeWarning]}
                onDone={(answer) => setIssued(answer.code)}
              >
                {words.directorCode}
              </ActionButton>
            )}
            {directors.length > 1 && (
              <ActionButton
                size="small"
                label={`${words.remove}: ${name}`}
                act={{ case: "setDirector", value: { playerName: name, isDirector: false } }}
                done={words.noLongerDirects(name)}
                ask={[words.removeAsk(name), words.removeWarning]}
              >
                {words.remove}
              </ActionButton>
            )}
          </div>
        </div>
      ))}
      <Form class="one-line" onSubmit={task.run}>
        <Field label={words.anotherDirector} value={typed} onChange={setTyped} required />
        <Button submit isBusy={task.isBusy}>
          {words.nameDirector}
        </Button>
      </Form>
      {task.error ? <Failure error={task.error} /> : <small>{words.directorHint}</small>}
      {issued && (
        <Dialog title={issued.name} onClose={() => setIssued(undefined)}>
          <SignInCode code={issued.code} />
        </Dialog>
      )}
    </Panel>
  );
}
