/** Everything under `#/tournaments`, `#/t` and `#/season`. `route` says which. */

import { words } from "../shell/words";
import { Screen } from "../ui";

export function Tournaments() {
  return <Screen title={words.tournaments} />;
}
