/** `#/account`: the player's name and devices, and deleting the account. */

import { useState } from "preact/hooks";
import { NameField, SignInOptions } from "../frame/naming";
import { goLater, href, isOperator, isRefusal, me, useTask } from "../shell";
import { deleteAccount, rename, type Identity } from "../shell/identity";
import { words as common } from "../shell/words";
import { Button, CancelButton, Dialog, Failure, Field, Form, Notice, Panel, Screen } from "../ui";
import { BlockedPlayers } from "../social/people";
import { Devices } from "./devices";
import { words } from "./words";

export function Account() {
  const player = me.value;
  return (
    <Screen title={common.account} isNarrow>
      {!player ? (
        <Panel>
          <SignInOptions action={common.goOn} />
        </Panel>
      ) : player.onlyTournamentId ? (
        <Notice>{words.limited}</Notice>
      ) : (
        <div key={player.token} class="stack">
          {!isOperator.value && <RenamePanel player={player} />}
          <Devices />
          <BlockedPlayers />
          {!isOperator.value && <DeletePanel player={player} />}
        </div>
      )}
    </Screen>
  );
}

function RenamePanel({ player }: { player: Identity }) {
  const [typed, setTyped] = useState<string>();
  const [isSaved, setSaved] = useState(false);
  const name = typed ?? player.name;
  const task = useTask(async () => {
    setSaved(false);
    await rename(name);
    setTyped(undefined);
    setSaved(true);
  });
  return (
    <Panel>
      <Form onSubmit={task.run}>
        <NameField hint={words.renameHint} value={name} onChange={setTyped} />
        <Failure error={task.error} />
        {isSaved && typed === undefined && <Notice kind="good">{words.renamed(name)}</Notice>}
        <Button submit isBusy={task.isBusy}>
          {words.rename}
        </Button>
      </Form>
    </Panel>
  );
}

function DeletePanel({ player }: { player: Identity }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <Panel title={words.leaving}>
      <p class="soft">{words.deleteWarning}</p>
      <Button onClick={() => setAsking(true)}>{words.delete}</Button>
      {isAsking && <DeleteDialog player={player} onClose={() => setAsking(false)} />}
    </Panel>
  );
}

function DeleteDialog({ player, onClose }: { player: Identity; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const task = useTask(async () => {
    const goOn = goLater();
    await deleteAccount(player, typed);
    goOn(href(), { replace: true });
  });
  return (
    <Dialog title={words.deleteAsk(player.name)} onClose={onClose}>
      <Form onSubmit={task.run}>
        <p>{words.deleteWarning}</p>
        <Field
          label={words.typeName}
          value={typed}
          onChange={setTyped}
          autocomplete="off"
          required
        />
        {isRefusal(task.error, "BAD_REQUEST") ? (
          <Notice kind="bad">{words.notYourName(player.name)}</Notice>
        ) : (
          <Failure error={task.error} />
        )}
        <div class="row end">
          <CancelButton />
          <Button kind="danger" submit isBusy={task.isBusy}>
            {words.deleteForGood}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
