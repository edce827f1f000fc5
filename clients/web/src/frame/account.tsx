/** Giving a name, and changing who is playing. */

import { useState } from "preact/hooks";
import { href, me, needName, useTask } from "../shell";
import { become, forget, identities, nameWanted, signUp } from "../shell/identity";
import { words } from "../shell/words";
import { Button, Confirm, Dialog, Failure, Field, Form, Name, Tag } from "../ui";
import { CodeBox } from "./codes";

export function Account() {
  const [open, setOpen] = useState<"menu" | "sign-out">();
  const close = () => setOpen(undefined);
  const player = me.value;
  const rename = () => {
    close();
    nameWanted.value = () => undefined;
  };
  return (
    <div class="who">
      <Button size="small" onClick={() => (player ? setOpen("menu") : void needName())}>
        {player ? <Name>{player.name}</Name> : words.signIn}
      </Button>
      {player && open === "menu" && (
        <Dialog title={player.name} onClose={close}>
          <Button kind="primary" href={href("player", player.id)} onClick={close}>
            {words.myGames}
          </Button>
          <OtherIdentities onChosen={close} />
          <Button onClick={rename}>{words.newName}</Button>
          <Button onClick={() => setOpen("sign-out")}>{words.signOut}</Button>
          <CodeBox onUsed={close} />
        </Dialog>
      )}
      {player && open === "sign-out" && (
        <Confirm
          title={words.signOut}
          action={words.signOut}
          onConfirm={() => forget(player.token)}
          onClose={close}
        >
          <p>{words.signOutWarning(player.name)}</p>
        </Confirm>
      )}
    </div>
  );
}

function OtherIdentities({ onChosen }: { onChosen: () => void }) {
  const others = identities.value.filter(({ token }) => token !== me.value?.token);
  return (
    <>
      {others.map((identity) => (
        <Button
          onClick={() => {
            become(identity);
            onChosen();
          }}
        >
          {words.playAs(identity.name)}
          {identity.onlyTournamentId && <Tag>{words.oneTournament}</Tag>}
        </Button>
      ))}
    </>
  );
}

export function NameDialog() {
  const close = () => {
    nameWanted.value?.();
    nameWanted.value = undefined;
  };
  if (!nameWanted.value) return null;
  return (
    <Dialog title={words.askName} onClose={close}>
      <NameForm action={words.goOn} onNamed={close} />
      <OtherIdentities onChosen={close} />
      <CodeBox onUsed={close} />
    </Dialog>
  );
}

export function NameForm({ action, onNamed }: { action: string; onNamed?: () => void }) {
  const [name, setName] = useState("");
  const task = useTask(async () => {
    await signUp(name.trim());
    onNamed?.();
  });
  return (
    <Form onSubmit={task.run}>
      <Field
        label={words.name}
        hint={words.nameHint}
        value={name}
        onChange={setName}
        autocomplete="nickname"
        autocapitalize="words"
        required
      />
      <Failure error={task.error} />
      <Button kind="primary" submit isBusy={task.isBusy}>
        {action}
      </Button>
    </Form>
  );
}
