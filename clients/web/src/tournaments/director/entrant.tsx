import { PlayerKind, type Entrant } from "@pegboard/client/v1";
import { href, useLoad } from "../../shell";
import { Await, Dialog, Share } from "../../ui";
import { tournaments, useLive } from "../live";
import { ActButton } from "./acts";
import { words } from "./words";

/** All that a director can do for one entrant. */
export function EntrantDialog({ entrant, onClose }: { entrant: Entrant; onClose: () => void }) {
  const { chart } = useLive();
  const { number, name, overTheBoard, player } = entrant;
  const codes = useLoad((options) => tournaments.listCodes({ tournament: chart.id }, options), []);
  const code = codes.value?.codes.find((each) => each.entrant === number)?.code;
  const isHouse = player?.kind === PlayerKind.HOUSE_BOT;
  if (entrant.withdrawn) {
    return (
      <Dialog title={name} onClose={onClose}>
        <p>{words.hasWithdrawn}</p>
        <ActButton
          kind="primary"
          act={{ case: "addEntrant", value: { who: { case: "entrant", value: number } } }}
          done={words.isIn(name)}
          onDone={onClose}
        >
          {words.bringBack}
        </ActButton>
      </Dialog>
    );
  }
  return (
    <Dialog title={name} onClose={onClose}>
      {!isHouse && (
        <>
          <Await loaded={codes}>
            {() => (code ? <SignInCode code={code} /> : <p class="soft">{words.hasNoCode}</p>)}
          </Await>
          <ActButton
            act={{ case: "newCode", value: { entrant: number } }}
            done=""
            ask={code ? [words.newCodeAsk(name), words.newCodeWarning] : undefined}
            onDone={codes.reload}
          >
            {words.newCode}
          </ActButton>
        </>
      )}
      {player?.kind === PlayerKind.PERSON && (overTheBoard || !chart.settings.overTheBoard) && (
        <ActButton
          act={{
            case: "setVenue",
            value: { what: { case: "entrant", value: number }, overTheBoard: !overTheBoard },
          }}
          done={(overTheBoard ? words.willPlayOnline : words.willPlayCards)(name)}
          onDone={onClose}
        >
          {overTheBoard ? words.hasPhone : words.hasNoPhone}
        </ActButton>
      )}
      {!chart.isFinished && (
        <ActButton
          act={{ case: "withdrawEntrant", value: { entrant: number } }}
          done={words.isOut(name)}
          ask={[words.withdrawAsk(name), words.withdrawWarning]}
          onDone={onClose}
        >
          {words.withdraw}
        </ActButton>
      )}
    </Dialog>
  );
}

export function SignInCode({ code }: { code: string }) {
  return (
    <>
      <Share to={href("sign-in", code, useLive().chart.id)} code={code} />
      <small>{words.codeAdvice}</small>
    </>
  );
}
