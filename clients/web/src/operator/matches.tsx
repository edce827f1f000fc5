import { MatchList, type Match } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { namesIn } from "../matches/followed";
import { ListedMatches } from "../matches/list";
import { words as matchWords } from "../matches/words";
import { cancellable, href } from "../shell";
import { Button, ConfirmButton, Panel } from "../ui";
import { operator } from "./service";
import { words } from "./words";

const REFRESH_SECONDS = 5;

export function Matches() {
  return (
    <div class="columns">
      <Panel title={matchWords.beingPlayed}>
        <LiveMatches list={MatchList.WATCHABLE} empty={matchWords.nobodyPlaying} />
      </Panel>
      <Panel title={matchWords.openInvitations}>
        <LiveMatches list={MatchList.LOBBY} empty={words.noInvitations} />
      </Panel>
    </div>
  );
}

export function LiveMatches(props: { list: MatchList; playerId?: string; empty: string }) {
  const [calledOff, setCalledOff] = useState(0);
  const actions = (match: Match) => {
    const names = namesIn(match).filter(Boolean).join(" – ");
    const callOff = async () => {
      await operator.callOffMatch({ matchId: match.id }, await cancellable());
      setCalledOff(calledOff + 1);
    };
    return (
      <div class="row">
        <Button kind="quiet" size="small" href={href("match", match.id)}>
          {matchWords.watch}
        </Button>
        <ConfirmButton
          size="small"
          label={`${words.callOff}: ${names}`}
          question={words.callOffAsk(names)}
          detail={match.tournament ? words.dealtAfresh : words.callOffWarning}
          onConfirm={callOff}
        >
          {words.callOff}
        </ConfirmButton>
      </div>
    );
  };
  return (
    <ListedMatches key={calledOff} {...props} refreshSeconds={REFRESH_SECONDS} action={actions} />
  );
}
