/** Which screen is at which address. */

import { Calculator } from "./coach/calculator";
import { Replay } from "./coach/replay";
import { SignIn } from "./frame/codes";
import { Frame } from "./frame/frame";
import { lazy } from "./frame/lazy";
import { PlayersOnly } from "./frame/players-only";
import { MatchScreen } from "./game";
import { Home } from "./home";
import { Learn } from "./learn";
import { Alerts } from "./matches/alerts";
import { Join } from "./matches/join";
import { Lobby } from "./matches/lobby";
import { NewMatch } from "./matches/new-match";
import { Leaderboard } from "./ratings/leaderboard";
import { PlayerScreen } from "./ratings/player";
import { href, me, route } from "./shell";
import { isPrivate } from "./shell/server";
import { words } from "./shell/words";
import { Button, Loading, Screen } from "./ui";

const Account = lazy(async () => (await import("./account")).Account);
const Ladders = lazy(async () => (await import("./ladders")).Ladders);
const Operator = lazy(async () => (await import("./operator")).Operator);
const Tournaments = lazy(async () => (await import("./tournaments")).Tournaments);

const SHOW_RESULTS = [
  "lobby",
  "match",
  "replay",
  "ratings",
  "player",
  "tournaments",
  "t",
  "season",
  "ladder",
];

export function App() {
  return (
    <Frame alerts={<Alerts />}>
      <Routed />
    </Frame>
  );
}

function Routed() {
  const [section = "", first = "", second] = route.value;
  if (!me.value && SHOW_RESULTS.includes(section)) {
    if (isPrivate.value === undefined) return <Loading />;
    if (isPrivate.value) return <PlayersOnly />;
  }
  switch (section) {
    case "":
      return <Home />;
    case "new":
      return <NewMatch against={first} name={second} />;
    case "lobby":
      return <Lobby />;
    case "join":
      return <Join code={first} />;
    case "match":
      return <MatchScreen key={first} matchId={first} />;
    case "replay":
      return <Replay matchId={first} game={second} />;
    case "hand":
      return <Calculator hand={first} />;
    case "ratings":
      return <Leaderboard bots={first === "bots"} />;
    case "player":
      return <PlayerScreen playerId={first} />;
    case "learn":
      return <Learn />;
    case "sign-in":
      return <SignIn code={first} tournamentId={second} />;
    case "account":
      return <Account />;
    case "operator":
      return <Operator />;
    case "ladders":
    case "ladder":
      return <Ladders />;
    case "tournaments":
    case "t":
    case "season":
    case "club":
      return <Tournaments />;
  }
  return (
    <Screen title={words.notFound} isNarrow>
      <Button href={href()}>{words.goHome}</Button>
    </Screen>
  );
}
