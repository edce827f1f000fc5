import { Entry } from "@pegboard/client/v1";
import { CodeBox } from "../frame/codes";
import { NameForm, OtherIdentities } from "../frame/naming";
import { isNamed, me, useTask } from "../shell";
import { Button, Failure, Panel } from "../ui";
import { tournaments, useLive } from "./live";
import { words } from "./words";

/** Shows somebody who has not entered how to enter, or why they cannot. */
export function Join() {
  const { model, code } = useLive();
  const { you, settings } = model;
  if (you) {
    return <Panel title={words.youWithdrew}>{model.knockout.length === 0 && <EntryForm />}</Panel>;
  }
  if (settings.forBots) {
    return (
      <Panel title={words.forBots}>
        <p>{words.botsEnter}</p>
      </Panel>
    );
  }
  const canEnter = model.takesEntries && code !== "";
  const closed = model.tournament.hasRoomForLatecomer ? words.byCode : words.askForSeat;
  const why = settings.entry === Entry.ROSTER ? words.byRoster : closed;
  return (
    <>
      {canEnter && (
        <Panel title={words.joinTitle}>
          <EntryForm />
        </Panel>
      )}
      <Panel title={canEnter ? undefined : words.arePlaying}>
        <p class="soft">{canEnter || model.knockout.length > 0 ? words.haveSlip : why}</p>
        <CodeBox />
      </Panel>
    </>
  );
}

function EntryForm() {
  const { model, code, show } = useLive();
  const player = isNamed.value || model.you ? me.value : undefined;
  const task = useTask(async () => {
    show((await tournaments.register({ tournament: code || model.id })).state);
  });
  return (
    <>
      {player ? (
        <>
          <Failure error={task.error} />
          <Button kind="primary" size="large" isBusy={task.isBusy} onClick={task.run}>
            {model.you ? words.comeBack : words.joinAs(player.name)}
          </Button>
        </>
      ) : (
        <>
          <NameForm action={words.join} ifTaken={words.nameTaken} onNamed={task.run} />
          <OtherIdentities />
        </>
      )}
      {!model.isRegistering && <small>{words.lateEntry}</small>}
    </>
  );
}
