import { RatingService, type RatedPlayer, type Rating } from "@pegboard/client/v1";
import { preferRated } from "../matches/new-match";
import { client, decimal, href, me, usePages } from "../shell";
import { Await, Button, More, Panel, PlayerLink, Screen, Table, Tabs } from "../ui";
import { words } from "./words";

/** Formats a rating, with a question mark while it rests on few games. */
export function wordRating(rating: Rating | undefined): string {
  return rating ? `${Math.round(rating.rating)}${rating.provisional ? "?" : ""}` : "";
}

export function Leaderboard({ bots }: { bots: boolean }) {
  const paged = usePages(
    (pageToken) => client.service(RatingService).getLeaderboard({ bots, pageToken }),
    [bots],
  );
  const [peopleLink, botsLink] = [href("ratings"), href("ratings", "bots")];
  return (
    <Screen
      title={words.leaderboard}
      lead={words.lead}
      actions={
        <Button href={href("new")} onClick={preferRated}>
          {words.playRated}
        </Button>
      }
    >
      <Tabs
        label={words.leaderboard}
        current={bots ? botsLink : peopleLink}
        tabs={[
          [peopleLink, words.peopleLink],
          [botsLink, words.bots],
        ]}
      />
      <Panel>
        <Await loaded={paged}>
          {(pages) => (
            <Table<RatedPlayer>
              label={words.leaderboard}
              rows={pages.flatMap((page) => page.players)}
              empty={words.nobody}
              isMarked={({ player }) => player?.id === me.value?.id}
              columns={[
                { title: "#", cell: (_, index) => index + 1 },
                {
                  title: words.player,
                  cell: ({ player }) => <PlayerLink player={player} />,
                },
                {
                  title: words.rating,
                  cell: ({ rating }) => <b>{wordRating(rating)}</b>,
                  isNumber: true,
                },
                {
                  title: words.record,
                  cell: ({ wins, losses }) => `${wins}–${losses}`,
                  isNumber: true,
                },
                {
                  title: words.skunks,
                  cell: ({ skunks }) => skunks,
                  isNumber: true,
                  isExtra: true,
                },
                {
                  title: words.spread,
                  cell: ({ meanSpread }) => decimal(meanSpread, 1, { signed: true }),
                  isNumber: true,
                  isExtra: true,
                },
              ]}
            />
          )}
        </Await>
        <More of={paged} />
      </Panel>
    </Screen>
  );
}
