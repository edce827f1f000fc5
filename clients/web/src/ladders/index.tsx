/** `#/ladders`, `#/ladder/ID`, `#/ladder/ID/PLAYER/VERSION` and, after those, a lost game. */

import { useEffect } from "preact/hooks";
import { CodeBox } from "../frame/codes";
import { lastLadder } from "../home/entered";
import { goLater, href, isRefusal, me, needName, route, useLoad } from "../shell";
import { Await, Button, Name, Panel, Screen, Table } from "../ui";
import { EntrantScreen } from "./entrant";
import { LadderScreen } from "./ladder";
import { ladders } from "./service";
import { SettingsForm, type Settings } from "./settings";
import { words } from "./words";
import "./ladders.css";

const REFRESH_SECONDS = 3;

export function Ladders() {
  const [section, first = ""] = route.value;
  if (section === "ladder") return <OneLadder key={first} idOrCode={first} />;
  return first === "new" ? <NewLadder /> : <LadderList />;
}

function OneLadder({ idOrCode }: { idOrCode: string }) {
  const [, , playerId, number, game] = route.value;
  const loaded = useLoad(
    (options) => ladders.getLadder({ ladder: idOrCode }, options),
    [idOrCode],
    game ? 0 : REFRESH_SECONDS,
  );
  useEffect(() => {
    const [ladder, playerId] = [loaded.value?.ladder, me.value?.id];
    const isIn = ladder && (ladder.youHaveJoined || ladder.youDirect);
    const isGone = isRefusal(loaded.error, "LADDER_NOT_FOUND");
    if (isIn && playerId)
      lastLadder.value = { id: ladder.id, name: ladder.settings?.name ?? "", playerId };
    else if ((ladder || isGone) && lastLadder.value?.id === idOrCode) lastLadder.value = null;
  }, [loaded.value, loaded.error]);
  return (
    <Await loaded={loaded}>
      {({ ladder }) =>
        ladder &&
        (playerId ? (
          <EntrantScreen
            {...{ ladder, playerId }}
            number={Number(number)}
            game={Number(game)}
            reload={loaded.reload}
          />
        ) : (
          <LadderScreen ladder={ladder} idOrCode={idOrCode} reload={loaded.reload} />
        ))
      }
    </Await>
  );
}

function LadderList() {
  const loaded = useLoad(
    async (options) => (me.value ? (await ladders.listLadders({}, options)).ladders : []),
    [],
  );
  const host = (
    <Button kind="primary" href={href("ladders", "new")}>
      {words.host}
    </Button>
  );
  return (
    <Screen title={words.ladders} lead={words.lead} actions={host}>
      <Panel>
        <CodeBox />
      </Panel>
      <Panel title={words.yours}>
        <Await loaded={loaded}>
          {(rows) => (
            <Table
              label={words.yours}
              rows={rows}
              empty={words.none}
              columns={[
                {
                  title: words.name,
                  cell: ({ id, settings }) => (
                    <a href={href("ladder", id)}>
                      <Name>{settings?.name}</Name>
                    </a>
                  ),
                },
                { title: words.games, cell: ({ games }) => String(games), isNumber: true },
              ]}
            />
          )}
        </Await>
      </Panel>
    </Screen>
  );
}

function NewLadder() {
  const create = async (settings: Settings) => {
    if (!(await needName())) return;
    const goOn = goLater();
    const { ladder } = await ladders.createLadder({ settings });
    if (ladder) goOn(href("ladder", ladder.id));
  };
  return (
    <Screen title={words.host} isNarrow>
      <Panel>
        <SettingsForm action={words.create} onSave={create} />
      </Panel>
    </Screen>
  );
}
