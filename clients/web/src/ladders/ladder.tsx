import {
  BotVersionState,
  LadderStage,
  PlayerKind,
  type Ladder,
  type LadderStanding,
} from "@pegboard/client/v1";
import { goLater, href, me, moment, needName, useTask } from "../shell";
import { Button, Failure, Name, Notice, Panel, Screen, Table, Tag } from "../ui";
import { Directing } from "./directing";
import { ladders, takesSubmissions, wordRating } from "./service";
import { Submitting } from "./submitting";
import { words } from "./words";

const SILENT_SECONDS = 300;
const MOST_HEAD_TO_HEAD = 60;

export function LadderScreen(props: { ladder: Ladder; idOrCode: string; reload: () => void }) {
  const { ladder, idOrCode, reload } = props;
  const join = useTask(async () => {
    if (!(await needName())) return;
    const goOn = goLater();
    await ladders.joinLadder({ ladder: idOrCode });
    goOn(href("ladder", ladder.id), { replace: true });
    reload();
  });
  const isOpen = takesSubmissions(ladder);
  const hasWork = [LadderStage.PLAYING, LadderStage.FINAL_RUN].includes(ladder.stage);
  const isSilent = Date.now() / 1000 - Number(ladder.runTime?.seconds ?? 0) > SILENT_SECONDS;
  const mayJoin = idOrCode !== ladder.id || ladder.youDirect || Boolean(ladder.settings?.clubId);
  const offersToJoin = isOpen && mayJoin && !ladder.youHaveJoined;
  const hasVersions = ladder.standings.some(({ versions }) => versions.length > 0);
  const deadline = ladder.settings?.deadline;
  return (
    <Screen
      title={ladder.settings?.name ?? ""}
      lead={`${words.stages[ladder.stage]} ${deadline ? `${words.deadline}: ${moment(deadline)}` : ""}`}
      actions={
        offersToJoin && (
          <Button
            kind={ladder.youDirect ? "plain" : "primary"}
            onClick={join.run}
            isBusy={join.isBusy}
          >
            {words.join}
          </Button>
        )
      }
    >
      <Failure error={join.error} />
      {offersToJoin && hasVersions && !me.value && <p>{words.forgotten}</p>}
      {hasWork && isSilent && (
        <Notice>
          {words.noRunner} <code>pegboard ladder run --ladder {ladder.id}</code>
        </Notice>
      )}
      {isOpen && ladder.youHaveJoined && <Submitting ladder={ladder} reload={reload} />}
      <Standings ladder={ladder} />
      <HeadToHead ladder={ladder} />
      {ladder.youDirect && <Directing ladder={ladder} isOpen={isOpen} reload={reload} />}
    </Screen>
  );
}

function Standings({ ladder }: { ladder: Ladder }) {
  const name = ({ player, versions }: LadderStanding) => {
    const latest = versions.at(-1);
    return player?.kind === PlayerKind.HOUSE_BOT ? (
      <>
        {player.name} <Tag>{words.house}</Tag>
      </>
    ) : (
      <>
        <a href={href("ladder", ladder.id, player?.id ?? "")}>
          <Name>{player?.name}</Name>
        </a>{" "}
        {latest && latest.state !== BotVersionState.WORKS && (
          <Tag kind={latest.state === BotVersionState.FAILED ? "bad" : "warning"}>
            v{latest.number} {words.states[latest.state]}
          </Tag>
        )}
      </>
    );
  };
  return (
    <Panel title={words.standings}>
      <Table<LadderStanding>
        label={words.standings}
        rows={ladder.standings}
        rowKey={({ player }) => player?.id ?? ""}
        isMarked={({ player }) => player?.id === me.value?.id}
        columns={[
          { title: "#", cell: ({ rank }) => rank || "", isNumber: true },
          { title: words.bot, cell: name },
          { title: words.rating, cell: ({ current }) => wordRating(current), isNumber: true },
          {
            title: words.games,
            cell: ({ current }) => current?.games,
            isNumber: true,
            isExtra: true,
          },
          { title: words.forfeits, cell: ({ current }) => current?.forfeits, isNumber: true },
          {
            title: words.version,
            cell: ({ current }) => (current?.number ? current.number : ""),
            isNumber: true,
            isExtra: true,
          },
        ]}
      />
      <small>{words.ratingHint}</small>
    </Panel>
  );
}

function HeadToHead({ ladder }: { ladder: Ladder }) {
  const scores = new Map<string, string>();
  for (const {
    versionIds: [one, other],
    wins: [won, lost],
  } of ladder.meetings) {
    scores.set(`${one} ${other}`, `${won}–${lost}`).set(`${other} ${one}`, `${lost}–${won}`);
  }
  const bots = ladder.standings.filter(({ current }) => current?.games).slice(0, MOST_HEAD_TO_HEAD);
  if (scores.size === 0) return null;
  return (
    <Panel title={words.headToHead}>
      <div class="head-to-head">
        <Table<LadderStanding>
          label={words.headToHead}
          rows={bots}
          columns={[
            {
              title: words.bot,
              cell: ({ rank, player }) => <Name>{`${rank || ""} ${player?.name}`}</Name>,
            },
            ...bots.map((other) => ({
              title: other.rank ? String(other.rank) : (other.player?.name ?? ""),
              cell: ({ current }: LadderStanding) =>
                scores.get(`${current?.id} ${other.current?.id}`),
              isNumber: true,
            })),
          ]}
        />
      </div>
      <small>{words.headToHeadHint}</small>
    </Panel>
  );
}
