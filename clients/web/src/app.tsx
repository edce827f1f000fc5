/** Which screen is at which address. */

import { CodeBox, SignIn } from "./frame/codes";
import { Frame } from "./frame/frame";
import { lazy } from "./frame/lazy";
import { href, route } from "./shell";
import { words } from "./shell/words";
import { Button, Screen } from "./ui";

const Tournaments = lazy(async () => (await import("./tournaments")).Tournaments);

export function App() {
  return (
    <Frame>
      <Routed />
    </Frame>
  );
}

function Routed() {
  const [section = "", first, second] = route.value;
  switch (section) {
    case "":
      return (
        <Screen title={words.play} isNarrow>
          <CodeBox />
        </Screen>
      );
    case "sign-in":
      return <SignIn code={first} tournamentId={second} />;
    case "tournaments":
    case "t":
    case "season":
      return <Tournaments />;
  }
  return (
    <Screen title={words.notFound} isNarrow>
      <Button href={href()}>{words.goHome}</Button>
    </Screen>
  );
}
