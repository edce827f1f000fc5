import { PlayerKind, type Account } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { me, moment, foldForSearch, useLoad, usePages } from "../shell";
import { Await, Button, Field, More, Panel, PlayerLink, Table, Tag } from "../ui";
import { PlayerDialog } from "./player";
import { operator } from "./service";
import { words } from "./words";

const PAGE_SIZE = 100;
const REFRESH_SECONDS = 15;

export function Players({ name }: { name: string }) {
  const [wanted, setWanted] = useState(name);
  const [opened, setOpened] = useState<Account>();
  const [changes, setChanges] = useState<Record<string, Account | undefined>>({});
  const paged = usePages(
    (pageToken) => operator.listPlayers({ pageToken, pageSize: PAGE_SIZE }),
    [],
    REFRESH_SECONDS,
  );
  // The server matches only whole names, so part of a name is searched for in the fetched pages.
  const named = useLoad(
    async (options) =>
      wanted.trim() ? operator.listPlayers({ name: wanted }, options) : undefined,
    [wanted],
  );
  const fetched = paged.value?.flatMap((page) => page.accounts) ?? [];
  const found = [
    ...(named.value?.accounts ?? []),
    ...fetched.filter(({ player }) =>
      foldForSearch(player?.name ?? "").includes(foldForSearch(wanted)),
    ),
  ];
  const rows = [
    ...new Map(found.map((each) => [idOf(each), changes[idOf(each)] ?? each])).values(),
  ];

  const onChange = (account: Account) => {
    setChanges({ ...changes, [idOf(account)]: account });
    setOpened(account);
  };
  const manage = (account: Account) =>
    idOf(account) !== me.value?.id && (
      <Button
        size="small"
        label={`${words.manage}: ${account.player?.name ?? ""}`}
        onClick={() => setOpened(account)}
      >
        {words.manage}
      </Button>
    );
  return (
    <Panel>
      <Field
        type="search"
        label={words.find}
        hint={paged.more && words.findHint(fetched.length)}
        value={wanted}
        onChange={setWanted}
      />
      <Await loaded={paged}>
        {() => (
          <Table<Account>
            label={words.players}
            rows={rows}
            rowKey={idOf}
            empty={words.noneFound}
            columns={[
              { title: words.player, cell: (account) => <AccountSummary account={account} /> },
              { title: words.since, cell: ({ createTime }) => moment(createTime), isExtra: true },
              { title: words.manage, cell: manage, isNumber: true },
            ]}
          />
        )}
      </Await>
      <More of={paged} />
      {opened && (
        <PlayerDialog account={opened} onChange={onChange} onClose={() => setOpened(undefined)} />
      )}
    </Panel>
  );
}

function AccountSummary({ account }: { account: Account }) {
  const { player, banned, fromRoster } = account;
  return (
    <>
      <PlayerLink player={player} /> {banned && <Tag kind="bad">{words.banned}</Tag>}{" "}
      {player?.kind === PlayerKind.BOT && <Tag>{words.bot}</Tag>}{" "}
      {fromRoster && <Tag>{words.fromRoster}</Tag>}
    </>
  );
}

function idOf({ player }: Account): string {
  return player?.id ?? "";
}
