import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RevokeTokenRequestSchema, Token } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { cancellable, href, moment, useLoad } from "../shell";
import { accounts } from "../shell/identity";
import { words as common } from "../shell/words";
import { Await, Button, ConfirmButton, Dialog, Notice, Panel, Share, Tag } from "../ui";
import { words } from "./words";

const REFRESH_SECONDS = { usual: 30, adding: 2 };

export function Devices() {
  const [isAdding, setAdding] = useState(false);
  const listed = useLoad(
    (options) => accounts.listTokens({}, options),
    [],
    isAdding ? REFRESH_SECONDS.adding : REFRESH_SECONDS.usual,
  );
  const tokens = listed.value?.tokens ?? [];
  const revoke = async (request: MessageInitShape<typeof RevokeTokenRequestSchema>) => {
    await accounts.revokeToken(request, await cancellable());
    listed.reload();
  };
  const row = ({ id, createTime, isCurrent }: Token) => (
    <li key={id}>
      <p>
        <small>{words.signedIn}</small> {moment(createTime)}{" "}
        <Tag>{id.slice(0, 4).toUpperCase()}</Tag>
      </p>
      {isCurrent ? (
        <Tag kind="good">{words.thisDevice}</Tag>
      ) : (
        <ConfirmButton
          size="small"
          label={`${words.revoke}: ${moment(createTime)} ${id.slice(0, 4).toUpperCase()}`}
          question={words.revokeAsk(moment(createTime))}
          detail={words.revokeWarning}
          onConfirm={() => revoke({ which: { case: "tokenId", value: id } })}
        >
          {words.revoke}
        </ConfirmButton>
      )}
    </li>
  );
  return (
    <Panel title={words.devices}>
      <p class="soft">{words.devicesLead}</p>
      <Await loaded={listed}>
        {() => (
          <>
            <ul class="rows">{tokens.map(row)}</ul>
            <Button kind="primary" onClick={() => setAdding(true)}>
              {words.addDevice}
            </Button>
          </>
        )}
      </Await>
      {tokens.length > 2 && (
        <ConfirmButton
          question={words.revokeOthersAsk}
          detail={words.revokeWarning}
          onConfirm={() => revoke({ which: { case: "allOthers", value: true } })}
        >
          {words.revokeOthers}
        </ConfirmButton>
      )}
      {isAdding && <AddDevice tokens={tokens} onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function AddDevice({ tokens, onClose }: { tokens: Token[]; onClose: () => void }) {
  const [before] = useState(tokens.map(({ id }) => id));
  const issued = useLoad((options) => accounts.createDeviceCode({}, options), []);
  return (
    <Dialog title={words.addDevice} onClose={onClose}>
      {tokens.some(({ id }) => !before.includes(id)) ? (
        <>
          <Notice kind="good">{words.added}</Notice>
          <Button kind="primary" onClick={onClose}>
            {common.goOn}
          </Button>
        </>
      ) : (
        <Await loaded={issued}>
          {({ code, expireTime }) => (
            <>
              <p>{words.howToAdd}</p>
              <Share to={href("sign-in", code)} code={code} />
              <small>{words.codeWarning(moment(expireTime, { timeStyle: "short" }))}</small>
            </>
          )}
        </Await>
      )}
    </Dialog>
  );
}
