/** The player's name in the header, and the menu that it opens. */

import { useState } from "preact/hooks";
import { href, isOperator, me, needName } from "../shell";
import { signOut } from "../shell/identity";
import { nameWanted } from "../shell/signing-in";
import { words } from "../shell/words";
import { Button, Confirm, Dialog, Name } from "../ui";
import { CodeBox } from "./codes";
import { OtherIdentities } from "./naming";

export function PlayerMenu() {
  const [open, setOpen] = useState<"menu" | "sign-out">();
  const close = () => setOpen(undefined);
  const player = me.value;
  const addPlayer = () => {
    close();
    nameWanted.value = { isAnother: true };
  };
  const link = (to: string, text: string, kind?: "primary") => (
    <Button kind={kind} href={to} onClick={close}>
      {text}
    </Button>
  );
  return (
    <div class="who">
      <Button size="small" onClick={() => (player ? setOpen("menu") : void needName())}>
        {player ? <Name>{player.name}</Name> : words.signIn}
      </Button>
      {player && open === "menu" && (
        <Dialog title={player.name} onClose={close}>
          {isOperator.value
            ? link(href("operator"), words.operatorDashboard, "primary")
            : link(href("player", player.id), words.myGames, "primary")}
          {link(href("account"), words.account)}
          <OtherIdentities onChosen={close} />
          <Button onClick={addPlayer}>{words.anotherPlayer}</Button>
          <Button onClick={() => setOpen("sign-out")}>{words.signOut}</Button>
          <CodeBox onUsed={close} />
        </Dialog>
      )}
      {player && open === "sign-out" && (
        <Confirm
          title={words.signOut}
          action={words.signOut}
          onConfirm={() => signOut(player)}
          onClose={close}
        >
          <p>{words.signOutWarning(player.name)}</p>
        </Confirm>
      )}
    </div>
  );
}
