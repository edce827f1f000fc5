/** `#/ladders`, `#/ladder/ID`, `#/ladder/ID/PLAYER/VERSION` and, after those, a lost game. */

import { CodeBox } from "../frame/codes";
import { go, href, me, needName, route, useLoad } from "../shell";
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
  return (
    <Await loaded={loaded}>
      {({ ladder }) =>
        ladder &&
        (playerId ? (
          <EntrantScreen {...{ ladder, playerId }} number={Number(number)} game={Number(game)} />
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
    const { ladder } = await ladders.createLadder({ settings });
    if (ladder) go(href("ladder", ladder.id));
  };
  return (
    <Screen title={words.host} isNarrow>
      <Panel>
        <SettingsForm action={words.create} onSave={create} />
      </Panel>
    </Screen>
  );
}
