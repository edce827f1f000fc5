import { words } from "../shell/words";
import { Panel, Screen } from "../ui";
import { SignInOptions } from "./naming";

/** Stands in for a screen of a private server until somebody signs in. The address stays. */
export function PlayersOnly() {
  return (
    <Screen title={words.signIn} isNarrow>
      <Panel>
        <p>{words.playersOnly}</p>
        <SignInOptions action={words.goOn} />
      </Panel>
    </Screen>
  );
}
