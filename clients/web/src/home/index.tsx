import { Stage } from "@pegboard/client/v1";
import { Card } from "../cards/card";
import { CodeBox } from "../frame/codes";
import { BotChoice } from "../matches/bots";
import { MatchRows } from "../matches/list";
import { liveMatches } from "../matches/mine";
import { chosenBot, playBot, startMatch } from "../matches/starting";
import { words as matchWords } from "../matches/words";
import { client, href, me, useLoad, useTask, useTitle } from "../shell";
import { Board } from "../table/board";
import { Button, Failure, Name, Panel, Tag } from "../ui";
import { entered, isUnfinished, lastLadder, recentTournaments } from "./entered";
import { words } from "./words";
import "./home.css";

const REFRESH_SECONDS = 30;
const BEST_HAND = ["5H", "5C", "5D", "JS", "5S"];
const A_CLOSE_GAME = [
  { back: 12, front: 20, moves: 1 },
  { back: 36, front: 42, moves: 1 },
] as const;

export function Home() {
  useTitle("");
  const bot = useTask(() => playBot(chosenBot.value));
  const friend = useTask(() =>
    startMatch((options) =>
      client.matches.createMatch({ opponent: { case: "withCode", value: {} } }, options),
    ),
  );
  return (
    <>
      <div class="hero baize">
        <div class="screen">
          <div class="stack">
            <h1>{words.motto}</h1>
            <p class="lead">{words.lead}</p>
            <div class="row">
              <Button kind="primary" size="large" isBusy={bot.isBusy} onClick={bot.run}>
                {words.playBot}
              </Button>
              <Button size="large" isBusy={friend.isBusy} onClick={friend.run}>
                {words.playFriend}
              </Button>
            </div>
            <Failure error={bot.error ?? friend.error} />
          </div>
          <div class="hero-picture" aria-hidden="true">
            <div class="fan">
              {BEST_HAND.map((card) => (
                <Card card={card} />
              ))}
            </div>
            <Board tracks={A_CLOSE_GAME} target={121} near={0} label="" />
          </div>
        </div>
      </div>
      <div class="screen stack">
        <YourTournament />
        <YourLadder />
        <YourMatches />
        <div class="columns level">
          <Panel title={words.join}>
            <CodeBox />
            <Button href={href("lobby")}>{words.lobby}</Button>
          </Panel>
          <Panel title={words.yourWay}>
            <BotChoice />
            <div class="pair">
              <Button kind="primary" isBusy={bot.isBusy} onClick={bot.run}>
                {words.play}
              </Button>
              <Button href={href("new")}>{words.options}</Button>
            </div>
          </Panel>
          <Panel title={words.newHere}>
            <p>{words.learnLead}</p>
            <Button href={href("learn")}>{words.learn}</Button>
          </Panel>
        </div>
      </div>
    </>
  );
}

function YourTournament() {
  const loaded = useLoad(
    async (options) => (me.value ? recentTournaments(options) : []),
    [],
    REFRESH_SECONDS,
  );
  const stored = entered.value?.playerId === me.value?.id ? entered.value : null;
  const current =
    loaded.value?.filter(isUnfinished).map(({ id, settings }) => ({ id, name: settings?.name })) ??
    (stored ? [stored] : []);
  if (current.length === 0) return null;
  return (
    <Panel title={words.yourTournament}>
      <ul class="rows">
        {current.map(({ id, name }) => (
          <li key={id}>
            <p class="players">
              <Name>{name}</Name>
            </p>
            <Button href={href("t", id)}>{words.toTournament}</Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function YourLadder() {
  const ladder = lastLadder.value;
  if (!ladder || ladder.playerId !== me.value?.id) return null;
  return (
    <Panel title={words.yourLadder}>
      <ul class="rows">
        <li>
          <p class="players">
            <Name>{ladder.name}</Name>
          </p>
          <Button href={href("ladder", ladder.id)}>{words.toLadder}</Button>
        </li>
      </ul>
    </Panel>
  );
}

function YourMatches() {
  const live = liveMatches.value;
  if (live.length === 0) return null;
  const isMyMove = (id: string) => live.some(({ match, prompt }) => match.id === id && prompt);
  return (
    <Panel title={words.yourMatches}>
      <MatchRows
        matches={live.map(({ match }) => match)}
        empty=""
        note={({ id, stage }) =>
          stage === Stage.INVITATION ? (
            <Tag>{matchWords.invitation}</Tag>
          ) : (
            isMyMove(id) && <Tag kind="warning">{words.yourMove}</Tag>
          )
        }
        action={({ id }) => <Button href={href("match", id)}>{matchWords.toTable}</Button>}
      />
    </Panel>
  );
}
