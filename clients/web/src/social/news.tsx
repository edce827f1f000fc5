/** What happened while the player was elsewhere. Each stays until it is dismissed. */

import type { NewsItem } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Players } from "../matches/list";
import { href, me, route } from "../shell";
import { words as common } from "../shell/words";
import { wordEnd } from "../table/results";
import { Button, Name } from "../ui";
import { dismiss, isMuted, news } from "./service";
import { words } from "./words";

const MOST_AT_ONCE = 2;

export function NewsAlerts() {
  const [section, id] = route.value;
  const isOnScreen = ({ kind }: NewsItem) =>
    (kind.case === "ended" && section === "match" && kind.value.id === id) ||
    (kind.case === "announcement" && section === "t" && kind.value.tournamentId === id);
  const seen = news.value.filter(isOnScreen);
  useEffect(() => {
    if (!document.hidden) dismiss(seen);
  }, [seen[0]?.id]);

  const alerts = news.value.flatMap((item) => {
    const isAtTable = section === "match" && item.kind.value === id;
    const text = !isOnScreen(item) && !isAtTable && wordItem(item);
    return text ? [{ item, text }] : [];
  });
  return alerts.slice(0, MOST_AT_ONCE).map(({ item, text }) => (
    <div class="match-alert" role="status" key={item.id}>
      <div>{text}</div>
      <div class="row">
        {item.kind.case === "talkIn" && (
          <Button size="small" href={href("match", item.kind.value)}>
            {words.open}
          </Button>
        )}
        <Button size="small" onClick={() => dismiss([item])}>
          {common.understood}
        </Button>
      </div>
    </div>
  ));
}

function wordItem({ kind }: NewsItem): ComponentChildren {
  switch (kind.case) {
    case "ended":
      return (
        <>
          <Players match={kind.value} />
          <Name>{wordEnd(kind.value)}</Name>
        </>
      );
    case "renamed":
      return words.renamed(me.value?.name ?? "");
    case "talkIn":
      return !isMuted.value && words.wrote;
    case "announcement":
      return <Announcement text={kind.value.text} />;
    default:
      return undefined;
  }
}

export function Announcement({ text }: { text: string }) {
  return (
    <>
      {words.announced}:{" "}
      <b>
        <Name>{text}</Name>
      </b>
    </>
  );
}
