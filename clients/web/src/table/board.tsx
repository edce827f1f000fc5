/**
 * The board. Each player has two rows of 30 holes, going out on the outer and back on the inner.
 */

import { of, type BySeat, type Track } from "./scene";
import "./board.css";

const ROW = 30;
const LAP = 2 * ROW;
const MIDDLE = 100;
const OUTER = 65;
const INNER = 33;
const GAME_HOLE = { x: 44, y: MIDDLE };

const upTo = (most: number) => Array.from({ length: most }, (_, index) => index + 1);

/** Holes come in fives. */
const across = (column: number) => 68 + 20.4 * column + 11 * Math.floor((column - 1) / 5);

/** `side` is 1 for the near player and -1 for the far one. */
function hole(score: number, side: number) {
  const along = ((score - 1) % LAP) + 1;
  if (along <= ROW) return { x: across(along), y: MIDDLE + side * OUTER };
  return { x: across(LAP + 1 - along), y: MIDDLE + side * INNER };
}

const startHole = (peg: number, side: number) => ({ x: 32 + 24 * peg, y: MIDDLE + side * OUTER });

const rings = (holes: { x: number; y: number }[], r: number) =>
  holes
    .map(({ x, y }) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`)
    .join("");

const HOLES = rings(
  [-1, 1]
    .flatMap((side) => [
      ...upTo(LAP).map((score) => hole(score, side)),
      startHole(0, side),
      startHole(1, side),
    ])
    .concat(GAME_HOLE),
  4.8,
);

interface Props {
  tracks: BySeat<Track>;
  target: number;
  near: number;
  label: string;
}

export function Board({ tracks, target, near, label }: Props) {
  const lanes = [1 - near, near].map((seat) => ({
    seat,
    target,
    track: of(tracks, seat),
    side: seat === near ? 1 : -1,
  }));
  return (
    <svg class="board" viewBox="0 0 780 200" role="img" aria-label={label}>
      <rect class="inlay" x={7} y={7} width={766} height={186} rx={16} />
      <circle class="game-hole" cx={GAME_HOLE.x} cy={GAME_HOLE.y} r={15} />
      <text x={GAME_HOLE.x} y={GAME_HOLE.y + 32}>
        {target}
      </text>
      {lanes.map((lane) => (
        <Lane {...lane} />
      ))}
      <path class="hole-rims" d={HOLES} transform="translate(0 1.3)" />
      <path class="holes" d={HOLES} />
      {lanes.map((lane) => (
        <Pegs key={lane.seat} {...lane} />
      ))}
    </svg>
  );
}

interface LaneProps {
  seat: number;
  side: number;
  track: Track;
  target: number;
}

function Lane({ seat, side, track, target }: LaneProps) {
  const [outer, inner] = [MIDDLE + side * OUTER, MIDDLE + side * INNER];
  const turn = `a16 16 0 0 ${side > 0 ? 0 : 1} 0 ${inner - outer}`;
  const lapped = target > LAP + 1 && track.front > LAP ? LAP : 0;
  const gap = upTo(Math.min(track.front, target - 1) - track.back).map(
    (holes) => track.back + holes,
  );
  const isOnSkunkLap = lapped + LAP + 1 === target;
  return (
    <g class={`seat-${seat}`}>
      <path class="lane" d={`M${across(1)} ${outer}H${across(ROW) + 2}${turn}H${across(1)}`} />
      <path
        class="gap"
        d={rings(
          gap.map((score) => hole(score, side)),
          8.5,
        )}
      />
      {isOnSkunkLap && (
        <path class="skunk-line" d={`M${across(ROW) + 7} ${(outer + inner) / 2}h22`} />
      )}
      {upTo(LAP / 5).map((five) => {
        const { x, y } = hole(5 * five, side);
        return (
          <text x={x} y={y + 4 + (5 * five <= ROW ? side : -side) * 20}>
            {lapped + 5 * five}
          </text>
        );
      })}
    </g>
  );
}

function Pegs({ seat, side, track, target }: LaneProps) {
  return (
    <>
      {[0, 1].map((peg) => {
        const score = peg === (track.moves + 1) % 2 ? track.front : track.back;
        const { x, y } =
          score >= target ? GAME_HOLE : score ? hole(score, side) : startHole(peg, side);
        return (
          <g
            class="peg-place"
            data-score={score}
            style={{ transform: `translate(${x}px, ${y}px)` }}
          >
            <g key={score} class={score ? "hop" : ""}>
              <ellipse class="peg-shadow" cx={3} cy={4} rx={11} ry={9.5} />
              <PegHead seat={seat} />
            </g>
          </g>
        );
      })}
    </>
  );
}

/** One seat's pegs are round and the other's square, for those who cannot tell red from blue. */
function PegHead({ seat }: { seat: number }) {
  return (
    <g class={`peg seat-${seat}`}>
      <rect x={-10} y={-10} width={20} height={20} rx={seat ? 4 : 10} />
      <ellipse cx={-3} cy={-4} rx={4} ry={2.8} />
    </g>
  );
}

/** A small peg beside a name, which shows whose pegs are whose. */
export function PegMark({ seat }: { seat: number }) {
  return (
    <svg class="peg-mark" viewBox="-12 -12 24 24" aria-hidden="true">
      <PegHead seat={seat} />
    </svg>
  );
}
