import { PlayerKind, type Entrant } from "@pegboard/client/v1";
import { href, useLoad } from "../../shell";
import { Await, Dialog, Share } from "../../ui";
import { tournaments, useLive } from "../live";
import { ActionButton } from "./actions";
import { words } from "./words";

/** All that a director can do for one entrant. */
export function EntrantDialog({ entrant, onClose }: { entrant: Entrant; onClose: () => void }) {
  const { model } = useLive();
  const { number, name, overTheBoard, player } = entrant;
  const codes = useLoad((options) => tournaments.listCodes({ tournament: model.id }, options), []);
  const code = codes.value?.codes.find((each) => each.entrant === number)?.code;
  const isHouse = player?.kind === PlayerKind.HOUSE_BOT;
  if (entrant.withdrawn) {
    return (
      <Dialog title={name} onClose={onClose}>
        <p>{words.hasWithdrawn}</p>
        <ActionButton
          kind="primary"
          act={{ case: "addEntrant", value: { who: { case: "entrant", value: number } } }}
          done={words.isIn(name)}
          onDone={onClose}
        >
          {words.bringBack}
        </ActionButton>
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
          <ActionButton
            act={{ case: "newCode", value: { entrant: number } }}
            done=""
            ask={code ? [words.newCodeAsk(name), words.newCodeWarning] : undefined}
            onDone={codes.reload}
          >
            {words.newCode}
          </ActionButton>
        </>
      )}
      {model.isOnPaper && !model.isFinished && (
        <ActionButton
          act={{ case: "setAnchor", value: { entrant: number, isAnchor: !entrant.isAnchor } }}
          done={(entrant.isAnchor ? words.willMove : words.willStay)(name)}
          onDone={onClose}
        >
          {entrant.isAnchor ? words.letMove : words.makeAnchor}
        </ActionButton>
      )}
      {player?.kind === PlayerKind.PERSON && (overTheBoard || !model.settings.overTheBoard) && (
        <ActionButton
          act={{
            case: "setVenue",
            value: { what: { case: "entrant", value: number }, overTheBoard: !overTheBoard },
          }}
          done={(overTheBoard ? words.willPlayOnline : words.willPlayCards)(name)}
          onDone={onClose}
        >
          {overTheBoard ? words.hasPhone : words.hasNoPhone}
        </ActionButton>
      )}
      {!model.isFinished && (
        <ActionButton
          act={{ case: "withdrawEntrant", value: { entrant: number } }}
          done={words.isOut(name)}
          ask={[
            words.withdrawAsk(name),
            model.isOnPaper ? words.withdrawOnPaper : words.withdrawWarning,
          ]}
          onDone={onClose}
        >
          {words.withdraw}
        </ActionButton>
      )}
    </Dialog>
  );
}

export function SignInCode({ code }: { code: string }) {
  return (
    <>
      <Share to={href("sign-in", code, useLive().model.id)} code={code} />
      <small>{words.codeAdvice}</small>
    </>
  );
}
