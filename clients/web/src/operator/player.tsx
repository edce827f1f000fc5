import { MatchList, type Account } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { cancellable, moment, useTask } from "../shell";
import { Button, ConfirmButton, Dialog, Failure, Field, Form, Notice } from "../ui";
import { LiveMatches } from "./matches";
import { operator } from "./service";
import { words } from "./words";

interface Props {
  account: Account;
  onChange: (account: Account) => void;
  onClose: () => void;
}

/** All that the operator can do about one player. */
export function PlayerDialog({ account, onChange, onClose }: Props) {
  const { id: playerId = "", name = "" } = account.player ?? {};
  const [typed, setTyped] = useState("");
  const show = (answer: { account?: Account }) => answer.account && onChange(answer.account);
  const setBanned = async (banned: boolean) =>
    show(await operator.banPlayer({ playerId, banned }, await cancellable()));
  const unban = useTask(() => setBanned(false));
  const rename = useTask(async () => {
    show(await operator.renamePlayer({ playerId, name: typed }, await cancellable()));
    setTyped("");
  });
  return (
    <Dialog title={name} onClose={onClose}>
      <p class="soft">
        {words.since} {moment(account.createTime)}
      </p>
      {account.banned ? (
        <>
          <Notice kind="warning">{words.isBanned}</Notice>
          <Button isBusy={unban.isBusy} onClick={unban.run}>
            {words.unban}
          </Button>
          <Failure error={unban.error} />
        </>
      ) : (
        <ConfirmButton
          question={words.banAsk(name)}
          detail={words.banWarning}
          onConfirm={() => setBanned(true)}
        >
          {words.ban}
        </ConfirmButton>
      )}
      <Form class="one-line" onSubmit={rename.run}>
        <Field
          label={words.newName}
          value={typed}
          onChange={setTyped}
          autocomplete="off"
          required
        />
        <Button submit isBusy={rename.isBusy}>
          {words.rename}
        </Button>
        {rename.error ? <Failure error={rename.error} /> : <small>{words.renameHint}</small>}
      </Form>
      {!account.banned && (
        <>
          <h3>{words.matches}</h3>
          <LiveMatches list={MatchList.UNFINISHED} playerId={playerId} empty={words.noMatches} />
        </>
      )}
    </Dialog>
  );
}
