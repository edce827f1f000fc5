/** `#/player/ID`: a rating and its history, averages, and finished matches. */

import {
  Ending,
  MatchList,
  PlayerKind,
  RatingService,
  type Match,
  type RatedPlayer,
  type RatingChange,
} from "@pegboard/client/v1";
import { ListedMatches } from "../matches/list";
import { playBot } from "../matches/starting";
import { client, day, decimal, href, isOperator, me, usePages, useTask } from "../shell";
import { words as common } from "../shell/words";
import { BlockButton } from "../social/people";
import { wordScores } from "../table/results";
import { Await, Button, Chart, Failure, More, Panel, PlayerLink, Screen, Table, Tag } from "../ui";
import { wordRating } from "./leaderboard";
import { words } from "./words";
import "./ratings.css";

export function PlayerScreen({ playerId }: { playerId: string }) {
  const paged = usePages(
    (pageToken) => client.service(RatingService).getRating({ playerId, pageToken }),
    [playerId],
  );
  const rated = paged.value?.[0]?.player;
  const player = rated?.player;
  const history = paged.value?.flatMap((page) => page.history) ?? [];
  const play = useTask(playBot);
  const challenge =
    player?.kind === PlayerKind.HOUSE_BOT ? (
      <Button kind="primary" onClick={() => play.run(player.name)}>
        {words.challenge}
      </Button>
    ) : (
      player && (
        <Button kind="primary" href={href("new", "player", player.name)}>
          {words.challenge}
        </Button>
      )
    );

  const actions = playerId !== me.value?.id && (
    <>
      {isOperator.value && player && player.kind !== PlayerKind.HOUSE_BOT && (
        <Button href={href("operator", "players", player.name)}>{common.operatorDashboard}</Button>
      )}
      {player && <BlockButton player={player} />}
      {challenge}
    </>
  );

  return (
    <Screen title={player?.name ?? words.player} actions={actions}>
      <Failure error={play.error} />
      <Await loaded={paged}>
        {() => (
          <div class="columns">
            <div class="stack">
              <Panel title={words.rating}>
                {rated && history.length > 0 ? (
                  <>
                    <Figures rated={rated} />
                    <History history={history} />
                    <More of={paged} />
                  </>
                ) : (
                  <p class="empty">{words.unrated}</p>
                )}
              </Panel>
              {rated && Boolean(rated.asDealer?.deals) && <Averages rated={rated} />}
            </div>
            <Matches playerId={playerId} />
          </div>
        )}
      </Await>
    </Screen>
  );
}

function Figures({ rated }: { rated: RatedPlayer }) {
  const figures = [
    [
      `${words.rating} ±${Math.round(2 * (rated.rating?.deviation ?? 0))}`,
      wordRating(rated.rating),
    ],
    [words.record, `${rated.wins}–${rated.losses}`],
    [words.skunks, `${rated.skunks}–${rated.skunked}`],
    [words.spread, decimal(rated.meanSpread, 1, { signed: true })],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, figure]) => (
        <div>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function History({ history }: { history: RatingChange[] }) {
  const ratings = history.map(({ rating }) => rating?.rating ?? 0).reverse();
  const low = 20 * Math.floor(Math.min(...ratings) / 20);
  const high = 20 * Math.floor(Math.max(...ratings) / 20) + 20;
  return (
    <>
      {ratings.length > 1 && (
        <Chart
          label={words.history}
          values={ratings}
          levels={[low, (low + high) / 2, high].map((level) => [level, String(level)])}
        />
      )}
      <Table<RatingChange>
        label={words.history}
        rows={history}
        columns={[
          { title: words.date, cell: ({ time }) => day(time), isExtra: true },
          {
            title: words.opponent,
            cell: ({ opponent, isCorrection }) => (
              <>
                <PlayerLink player={opponent} /> {isCorrection && <Tag>{words.correction}</Tag>}
              </>
            ),
          },
          { title: words.games, cell: ({ wins, losses }) => `${wins}–${losses}`, isNumber: true },
          { title: words.rating, cell: ({ rating }) => wordRating(rating), isNumber: true },
        ]}
      />
    </>
  );
}

function Averages({ rated }: { rated: RatedPlayer }) {
  const rows = [
    { role: words.asDealer, averages: rated.asDealer },
    { role: words.asPone, averages: rated.asPone },
  ];
  const mean = (points?: number) => (points ? decimal(points) : "–");
  return (
    <Panel title={words.averages}>
      <Table
        label={words.averages}
        rows={rows}
        columns={[
          { title: words.deals, cell: ({ role, averages }) => `${role} (${averages?.deals ?? 0})` },
          { title: words.hand, cell: ({ averages }) => mean(averages?.hand), isNumber: true },
          { title: words.crib, cell: ({ averages }) => mean(averages?.crib), isNumber: true },
          { title: words.play, cell: ({ averages }) => mean(averages?.play), isNumber: true },
        ]}
      />
    </Panel>
  );
}

function Matches({ playerId }: { playerId: string }) {
  const note = ({ seats, options, result, results, endTime }: Match) => {
    const seat = seats.findIndex(({ player }) => player?.id === playerId);
    const wins = [0, 1].map((each) => results.filter(({ winner }) => winner === each).length);
    const how = words.endings[result?.ending ?? Ending.UNSPECIFIED] ?? "";
    const figures = options?.games === 1 ? results[0]?.scores : wins;
    const score = `${figures ? wordScores(figures, seat) : ""} ${how}`.trim();
    const hasWon = result?.winner === seat;
    return (
      <>
        {result?.winner === undefined ? (
          <Tag>{score}</Tag>
        ) : (
          <Tag kind={hasWon ? "good" : "bad"}>
            {hasWon ? words.won : words.lost} {score}
          </Tag>
        )}{" "}
        {day(endTime)} ·
      </>
    );
  };
  return (
    <Panel title={words.matches}>
      <ListedMatches
        list={MatchList.HISTORY}
        playerId={playerId}
        empty={words.noMatches}
        note={note}
        action={({ id, results }) =>
          results.length > 0 && (
            <Button size="small" href={href("replay", id, 1)}>
              {words.replay}
            </Button>
          )
        }
      />
    </Panel>
  );
}
