import { href } from "../shell/router";
import { words } from "../shell/words";

/** What the server calls a player who has been deleted or banned. */
const GONE = "(gone)";

/** A name, kept from reordering the text around it if it is written right to left. */
export function Name({ children }: { children: string | undefined }) {
  return <bdi>{children}</bdi>;
}

/** A house bot's name is in the reader's language. */
export function nameOf(player: { id: string; name: string } | undefined): string {
  return (
    (player?.id.startsWith("house-") ? words.houseBots[player.name] : undefined) ??
    player?.name ??
    ""
  );
}

export function PlayerLink({ player }: { player: { id: string; name: string } | undefined }) {
  if (player?.name === GONE) return <i class="soft">{words.formerPlayer}</i>;
  return (
    <a class="players" href={href("player", player?.id ?? "")}>
      <Name>{nameOf(player)}</Name>
    </a>
  );
}
