/** One entrant's versions. Their author and the directors also see one version's log and games. */

import {
  AnalysisService,
  BotVersionState,
  type BotVersion,
  type Ladder,
} from "@pegboard/client/v1";
import { Reviewed } from "../coach/replay";
import { client, goLater, href, me, moment, useLoad, useTask } from "../shell";
import {
  Await,
  Button,
  Chart,
  ConfirmButton,
  Failure,
  Notice,
  Panel,
  saveFile,
  Screen,
  Table,
} from "../ui";
import { HandOver } from "./hand-over";
import { ladders, takesSubmissions, wordRating } from "./service";
import { Submitting } from "./submitting";
import { words } from "./words";

const TARGET = 121;

export function EntrantScreen(props: {
  ladder: Ladder;
  playerId: string;
  number: number;
  game: number;
  reload: () => void;
}) {
  const { ladder, playerId, reload } = props;
  const { player, versions = [] } =
    ladder.standings.find((each) => each.player?.id === playerId) ?? {};
  const shown = versions[props.number - 1] ?? versions.at(-1);
  const isOwn = playerId === me.value?.id;
  const maySee = ladder.youDirect || isOwn;
  const here = (...rest: number[]) => href("ladder", ladder.id, playerId, ...rest);
  const remove = async () => {
    const change = { case: "removeEntrant", value: player?.name ?? "" } as const;
    const goOn = goLater();
    await ladders.changeLadder({ ladderId: ladder.id, change });
    goOn(href("ladder", ladder.id));
  };
  const actions = (
    <>
      {ladder.youDirect && player && shown && (
        <HandOver ladder={ladder} oldName={player.name} reload={reload} />
      )}
      {ladder.youDirect && player && (
        <ConfirmButton question={words.remove} detail={words.removeDetail} onConfirm={remove}>
          {words.remove}
        </ConfirmButton>
      )}
      <Button href={href("ladder", ladder.id)}>{words.back}</Button>
    </>
  );
  return (
    <Screen title={player?.name ?? words.bot} lead={ladder.settings?.name} actions={actions}>
      {shown && maySee && (
        <Details
          ladderId={ladder.id}
          version={shown}
          name={`${player?.name} v${shown.number}`}
          game={props.game}
          linkTo={(game) => here(shown.number, game)}
        />
      )}
      {isOwn && ladder.youHaveJoined && takesSubmissions(ladder) && (
        <Submitting ladder={ladder} reload={reload} />
      )}
      <Panel title={words.history}>
        <History versions={versions} />
        <Table<BotVersion>
          label={words.history}
          rows={[...versions].reverse()}
          empty={words.nothingYet}
          isMarked={(each) => maySee && each === shown}
          columns={[
            {
              title: words.version,
              cell: ({ number }) =>
                maySee ? <a href={here(number)}>{words.versionNumber(number)}</a> : number,
            },
            { title: words.submitted, cell: ({ submitTime }) => moment(submitTime), isExtra: true },
            { title: words.state, cell: ({ state }) => words.states[state] },
            { title: words.rating, cell: wordRating, isNumber: true },
            { title: words.games, cell: ({ games }) => games, isNumber: true, isExtra: true },
            {
              title: words.forfeits,
              cell: ({ forfeits }) => forfeits,
              isNumber: true,
              isExtra: true,
            },
          ]}
        />
      </Panel>
    </Screen>
  );
}

function History({ versions }: { versions: BotVersion[] }) {
  const ratings = versions.flatMap(({ rating }) => rating ?? []);
  if (ratings.length < 2) return null;
  const low = 20 * Math.floor(Math.min(...ratings) / 20);
  const high = 20 * Math.floor(Math.max(...ratings) / 20) + 20;
  const levels = [low, (low + high) / 2, high].map((level) => [level, String(level)] as const);
  return <Chart label={words.history} values={ratings} levels={levels} />;
}

function Details(props: {
  ladderId: string;
  version: BotVersion;
  name: string;
  game: number;
  linkTo: (game: number) => string;
}) {
  const { ladderId, version } = props;
  const request = { ladderId, versionId: version.id };
  const loaded = useLoad(
    (options) => ladders.getBotVersion(request, options),
    [version.id, version.state, Math.min(version.games, 500)],
  );
  const download = useTask(async () => {
    const { code } = await ladders.getBotVersion({ ...request, withCode: true });
    saveFile(`bot-${version.number}.zip`, new Blob([new Uint8Array(code)]));
  });
  return (
    <Await loaded={loaded}>
      {({ failure, log, lostGames }) => (
        <>
          <Panel
            title={`${words.versionNumber(version.number)}: ${words.states[version.state]}`}
            actions={
              <Button size="small" onClick={download.run}>
                {words.download}
              </Button>
            }
          >
            <Failure error={download.error} />
            {version.state === BotVersionState.WAITING && <p>{words.waiting}</p>}
            {version.state === BotVersionState.FAILED && (
              <Notice kind="bad">
                <pre class="printed">{failure}</pre>
              </Notice>
            )}
            {log.trim() !== failure.trim() && (
              <details>
                <summary>{words.printed}</summary>
                <pre class="printed">{log}</pre>
              </details>
            )}
            {lostGames.length > 0 && (
              <>
                <h3>{words.lost}</h3>
                <div class="row">
                  {lostGames.map((_, index) => (
                    <Button
                      size="small"
                      kind={index + 1 === props.game ? "primary" : "plain"}
                      href={props.linkTo(index + 1)}
                    >
                      {words.replay(index + 1)}
                    </Button>
                  ))}
                </div>
              </>
            )}
          </Panel>
          <LostGame record={lostGames[props.game - 1]} name={props.name} />
        </>
      )}
    </Await>
  );
}

function LostGame({ record, name }: { record: string | undefined; name: string }) {
  const coach = client.service(AnalysisService);
  const loaded = useLoad(
    async (options) =>
      record && coach.reviewGame({ game: { case: "record", value: record } }, options),
    [record],
  );
  if (!record) return null;
  return (
    <Await loaded={loaded}>
      {(review) =>
        review && (
          <Reviewed
            key={record}
            names={[review.players[0] ?? "", review.players[1] ?? ""]}
            target={TARGET}
            review={review}
            near={Math.max(review.players.indexOf(name), 0)}
          />
        )
      }
    </Await>
  );
}
