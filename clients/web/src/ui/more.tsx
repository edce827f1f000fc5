import type { Task } from "../shell/calls";
import { words } from "../shell/words";
import { Button } from "./button";

/** The button under a list from `usePages`, while it has more. */
export function More({ of: { more } }: { of: { more?: Task<[]> } }) {
  if (!more) return null;
  return (
    <Button isBusy={more.isBusy} onClick={more.run}>
      {words.more}
    </Button>
  );
}
