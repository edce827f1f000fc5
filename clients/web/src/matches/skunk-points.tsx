import { Choice } from "../ui";
import { words } from "./words";

export const WIN_POINTS = 2;

/** The choice of what a skunk is worth. */
export function SkunkPoints(props: { value: number; onChange: (points: number) => void }) {
  return (
    <Choice
      label={words.skunkPoints}
      hint={words.skunkPointsHint}
      options={[WIN_POINTS, 3, 4].map((points) => [points, String(points)])}
      {...props}
    />
  );
}
