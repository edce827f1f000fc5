import { ServerError } from "@pegboard/client";
import { Entry } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { CodeBox } from "../frame/codes";
import { me, useTask } from "../shell";
import { signUp } from "../shell/identity";
import { words as common } from "../shell/words";
import { Button, Failure, Field, Form, Notice, Panel } from "../ui";
import { tournaments, useLive } from "./live";
import { words } from "./words";

/** For somebody who is not in: the way in, or why there is none. */
export function Join() {
  const { chart, code } = useLive();
  const { you, settings } = chart;
  if (you) {
    return <Panel title={words.youWithdrew}>{chart.knockout.length === 0 && <EntryForm />}</Panel>;
  }
  if (settings.forBots) {
    return (
      <Panel title={words.forBots}>
        <p>{words.botsEnter}</p>
      </Panel>
    );
  }
  const canEnter = chart.takesEntries && code !== "";
  const why = settings.entry === Entry.ROSTER ? words.byRoster : words.byCode;
  return (
    <>
      {canEnter && (
        <Panel title={words.joinTitle}>
          <EntryForm />
        </Panel>
      )}
      <Panel title={canEnter ? undefined : words.arePlaying}>
        <p class="soft">{canEnter || chart.knockout.length > 0 ? words.haveSlip : why}</p>
        <CodeBox />
      </Panel>
    </>
  );
}

function EntryForm() {
  const { chart, code, show } = useLive();
  const [name, setName] = useState("");
  const known = me.value?.isUnnamed && !chart.you ? undefined : me.value;
  const task = useTask(async () => {
    if (!known) await signUp(name);
    show((await tournaments.register({ tournament: code || chart.id })).state);
  });
  const isTaken = task.error instanceof ServerError && task.error.reason === "NAME_TAKEN";
  return (
    <Form onSubmit={task.run}>
      {!known && (
        <Field
          label={common.name}
          value={name}
          onChange={setName}
          required
          maxLength={32}
          autocomplete="name"
          autocapitalize="words"
        />
      )}
      {isTaken ? <Notice kind="bad">{words.nameTaken}</Notice> : <Failure error={task.error} />}
      <Button submit kind="primary" size="large" isBusy={task.isBusy}>
        {chart.you ? words.comeBack : known ? words.joinAs(known.name) : words.join}
      </Button>
      {!chart.isRegistering && <small>{words.lateEntry}</small>}
    </Form>
  );
}
