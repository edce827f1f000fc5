/** Everything under `#/tournaments`, `#/t`, `#/season` and `#/club`. */

import { route } from "../shell";
import { ClubScreen } from "./club";
import { Create } from "./director/create";
import { TournamentList } from "./list";
import { Season } from "./season";
import "./styles/bracket.css";
import "./styles/director.css";
import "./styles/paper.css";
import "./styles/printouts.css";
import "./styles/players.css";
import "./styles/projector.css";
import "./styles/results.css";
import { TournamentScreen } from "./tournament";

export function Tournaments() {
  // The styles stay loaded after a visit here, so they are all scoped by this class.
  return (
    <div class="tournaments">
      <Routed />
    </div>
  );
}

function Routed() {
  const [section, address, ...parts] = route.value;
  if (section === "t" && address) {
    return <TournamentScreen key={address} address={address} parts={parts} />;
  }
  if (section === "season" && address) return <Season id={address} />;
  if (section === "club") return <ClubScreen id={address ?? ""} />;
  return address === "new" ? <Create /> : <TournamentList />;
}
