import type { ComponentChildren } from "preact";
import { Name } from "../ui";
import { PegMark } from "./board";
import { of, type Scene } from "./scene";
import { words } from "./words";
import "./player-info.css";

/** A player's name, role (dealer or pone) and score. */
export function PlayerInfo(props: {
  scene: Scene;
  seat: number;
  name: string;
  badge: ComponentChildren;
}) {
  const { scene, seat, name, badge } = props;
  const role = scene.dealer === seat ? "dealer" : "pone";
  return (
    <div class={`player-info seat-${seat}`}>
      <div>
        <p class="name">
          <PegMark seat={seat} /> <Name>{name}</Name>
        </p>
        <p class="role">
          {scene.dealer !== undefined && <span class={role}>{words[role]}</span>} {badge}
        </p>
      </div>
      <b class="score">{of(scene.tracks, seat).front}</b>
    </div>
  );
}
