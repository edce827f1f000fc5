/** Signing up or signing in, in whichever ways this server allows. */

import { SignUpMode } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { cancellable, isRefusal, me, useTask } from "../shell";
import { switchIdentity, identities, rename } from "../shell/identity";
import { signUpMode } from "../shell/server";
import { nameWanted, signUp } from "../shell/signing-in";
import { words } from "../shell/words";
import { Button, Dialog, Failure, Field, Form, Notice, Tag } from "../ui";
import { CodeBox } from "./codes";

interface Props {
  /** The button's text. */
  action: string;
  /** Makes a new player. Without this, a guest who is playing is renamed. */
  isAnother?: boolean;
  /** The message for a name that is taken, in place of the usual one. */
  ifTaken?: string;
  onNamed?: () => void;
}

export function NameDialog() {
  const wanted = nameWanted.value;
  if (!wanted) return null;
  const close = () => {
    nameWanted.value = undefined;
    wanted.onClose?.();
  };
  return (
    <Dialog title={takesName(wanted.isAnother) ? words.askName : words.signIn} onClose={close}>
      <SignInOptions action={words.goOn} isAnother={wanted.isAnother} onNamed={close} />
    </Dialog>
  );
}

/** Offers to take a name, switch to a player that this browser knows, or enter a sign-in code. */
export function SignInOptions(props: Props) {
  const label = takesName(props.isAnother) ? words.signInCode : words.signInCodeAlone;
  return (
    <>
      <NameForm {...props} />
      <OtherIdentities onChosen={props.onNamed} />
      <CodeBox label={label} hint={words.signInCodeHint} onUsed={props.onNamed} />
    </>
  );
}

export function NameForm({ action, isAnother, ifTaken, onNamed }: Props) {
  const [name, setName] = useState("");
  const [signUpCode, setSignUpCode] = useState("");
  const isGuest = namesGuest(isAnother);
  const task = useTask(async () => {
    // The call is not aborted once it is sent, because its answer holds the only copy of the token.
    await cancellable();
    await (isGuest ? rename(name) : signUp(name, { signUpCode }));
    onNamed?.();
  });
  if (!takesName(isAnother)) return <Notice>{words.signUpClosed}</Notice>;

  let advice = isRefusal(task.error, "NAME_TAKEN") && ifTaken;
  if (isRefusal(task.error, "SIGN_UP_CLOSED") && signUpCode) advice = words.wrongSignUpCode;
  return (
    <Form onSubmit={task.run}>
      <NameField
        hint={isGuest ? words.guestHint : words.nameHint}
        value={name}
        onChange={setName}
      />
      {!isGuest && signUpMode.value === SignUpMode.CODE && (
        <Field
          label={words.signUpCode}
          hint={words.signUpCodeHint}
          value={signUpCode}
          onChange={setSignUpCode}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          required
        />
      )}
      {advice ? <Notice kind="bad">{advice}</Notice> : <Failure error={task.error} />}
      <Button kind="primary" submit isBusy={task.isBusy}>
        {action}
      </Button>
    </Form>
  );
}

export function NameField(props: {
  hint: string;
  value: string;
  onChange: (name: string) => void;
}) {
  return (
    <Field {...props} label={words.name} autocomplete="nickname" autocapitalize="words" required />
  );
}

export function OtherIdentities({ onChosen }: { onChosen?: () => void }) {
  const others = identities.value.filter(({ token }) => token !== me.value?.token);
  return (
    <>
      {others.map((identity) => (
        <Button
          onClick={() => {
            switchIdentity(identity);
            onChosen?.();
          }}
        >
          {words.playAs(identity.name)}
          {identity.onlyTournamentId && <Tag>{words.oneTournament}</Tag>}
        </Button>
      ))}
    </>
  );
}

function namesGuest(isAnother = false): boolean {
  return !isAnother && Boolean(me.value?.isUnnamed);
}

function takesName(isAnother = false): boolean {
  return namesGuest(isAnother) || signUpMode.value !== SignUpMode.CLOSED;
}
