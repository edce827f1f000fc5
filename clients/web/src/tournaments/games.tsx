import type { Pairing, PairingGame } from "@pegboard/client/v1";
import { useEffect } from "preact/hooks";
import { useLoad, type Loaded } from "../shell";
import { Await, Button, Notice, Panel, Table } from "../ui";
import { gameLink, tournaments, useLive } from "./live";
import { unpairedLabel, resultSentence, roundName } from "./wording";
import { words } from "./words";

/** Every game of one pairing, to watch or replay. */
export function Games({ pairingId }: { pairingId?: number }) {
  const { rounds } = useLive().model.state;
  for (const round of rounds) {
    const pairing = round.pairings.find(({ id }) => id === pairingId);
    if (pairing) return <GameList pairing={pairing} title={roundName(round)} />;
  }
  return <Notice kind="warning">{words.noSuchPairing}</Notice>;
}

/** The stream leaves out the games of a long pairing, so this fetches them as it changes. */
export function useGames(pairing: Pairing): Loaded<PairingGame[]> {
  const request = { tournament: useLive().model.id, pairingId: pairing.id };
  const isWhole = pairing.games.length === pairing.gameCount;
  const loaded = useLoad(
    async (options) =>
      isWhole ? [] : (await tournaments.getPairing(request, options)).pairing?.games,
    [pairing.id],
  );
  useEffect(() => {
    if (loaded.value && !isWhole) loaded.reload();
  }, [pairing]);
  return { ...loaded, value: isWhole ? pairing.games : loaded.value };
}

function GameList({ pairing, title }: { pairing: Pairing; title: string }) {
  const { model } = useLive();
  const outcome = ({ result }: PairingGame) =>
    result ? resultSentence(model, pairing, result) : <span class="soft">{words.noResult}</span>;
  const action = (game: PairingGame) =>
    game.matchId && (
      <Button size="small" href={gameLink(game)}>
        {game.result ? words.replay : words.watch}
      </Button>
    );
  return (
    <Panel title={model.names(pairing).filter(Boolean).join(" – ")}>
      <p class="soft">
        {title} · {pairing.table ? `${words.table} ${pairing.table}` : unpairedLabel(pairing)}
      </p>
      <Await loaded={useGames(pairing)}>
        {(games) => (
          <Table
            label={words.games}
            rows={games.filter((game) => game.result ?? !pairing.decided)}
            columns={[
              { title: "#", cell: (game) => <span class="place">{game.number}</span> },
              { title: words.result, cell: outcome },
              ...(games.some((game) => game.matchId)
                ? [{ title: words.game, cell: action, isNumber: true }]
                : []),
            ]}
          />
        )}
      </Await>
    </Panel>
  );
}
