import { href } from "../shell/router";

/** A name, kept from reordering the text around it if it is written right to left. */
export function Name({ children }: { children: string | undefined }) {
  return <bdi>{children}</bdi>;
}

export function PlayerLink({ player }: { player: { id: string; name: string } | undefined }) {
  return (
    <a class="players" href={href("player", player?.id ?? "")}>
      <Name>{player?.name}</Name>
    </a>
  );
}
