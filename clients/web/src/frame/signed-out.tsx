import { identities, signOutNotice } from "../shell/identity";
import { words } from "../shell/words";
import { Button, Dialog } from "../ui";
import { CodeBox } from "./codes";

/** Tells a player why they have just been signed out, whatever screen they are on. */
export function SignedOutDialog() {
  if (!signOutNotice.value) return null;
  const { id, name, why } = signOutNotice.value;
  const { title, detail } = words.signOutReasons[why];
  const close = () => (signOutNotice.value = null);
  const forget = () => {
    identities.value = identities.value.filter((each) => each.id !== id);
    close();
  };
  return (
    <Dialog title={title} onClose={close}>
      <p>{detail(name)}</p>
      <Button kind="primary" onClick={close}>
        {words.understood}
      </Button>
      {(why === "banned" || why === "unknown" || why === "notSignedIn") && (
        <Button kind="quiet" onClick={forget}>
          {words.forget(name)}
        </Button>
      )}
      {["revoked", "replaced", "operatorReplaced", "notSignedIn"].includes(why) && (
        <CodeBox label={words.signInCodeAlone} hint="" onUsed={close} />
      )}
    </Dialog>
  );
}
