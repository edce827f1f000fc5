/** The bar above the table, with the link back, the game's history and the menu. */

import type { MatchUpdate } from "@pegboard/client";
import { useState } from "preact/hooks";
import { Rules } from "../learn/rules";
import { fairGames, unfairMatches } from "../matches/fairness";
import { namesIn } from "../matches/followed";
import { act } from "../matches/mine";
import { wordTerms } from "../matches/terms";
import { words as matchWords } from "../matches/words";
import { cancellable, href, language } from "../shell";
import { chosenLanguage, LANGUAGES } from "../shell/language";
import { words as shellWords } from "../shell/words";
import { TalkDialog, useTalk } from "../social/talk";
import { words as socialWords } from "../social/words";
import type { Line } from "../table/steps";
import { wordScores } from "../table/results";
import { GameHistory } from "../table/history";
import { words as tableWords } from "../table/words";
import { Button, Checkbox, Choice, Confirm, Dialog, Name, Share, Tag } from "../ui";
import { useTally } from "./tally";
import { pace } from "./playback";
import { wantsTips } from "./tips";
import { words } from "./words";

const ICONS = {
  back: "M15 5l-7 7 7 7",
  history: "M6 4h12v16H6zM9.5 9h5M9.5 13h5",
  talk: "M4 5h16v11H11l-4 4v-4H4z",
  menu: "M4 7h16M4 12h16M4 17h16",
};

type Open = "menu" | "talk" | "history" | "rules" | "share" | "resignGame" | "resignMatch";

function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** `gamesOver` is how many have ended on the table, which may be behind the match. */
export function Bar({
  update,
  lines,
  gamesOver,
}: {
  update: MatchUpdate;
  lines: Line[];
  gamesOver: number;
}) {
  const { match, seat } = update;
  const { tournament } = match;
  const [open, setOpen] = useState<Open>();
  const close = () => setOpen(undefined);
  const tally = useTally(match, Math.max(gamesOver, 0));
  const talk = useTalk(update);
  const isSeries = (match.options?.games ?? 1) > 1;
  const heading = [
    seat === undefined && words.watching,
    (match.rematchOf || isSeries) && words.games(wordScores(tally, seat ?? 0)),
    tournament ? matchWords.place(tournament.round, tournament.table) : wordTerms(match),
  ];
  const gameNumber = update.view?.gameNumber;

  return (
    <div class="bar">
      <a
        class="icon"
        href={tournament ? href("t", tournament.tournamentId) : href()}
        aria-label={words.leave}
      >
        <Icon name="back" />
      </a>
      <h1>
        {match.paused && <Tag kind="warning">{words.clocksStopped}</Tag>}{" "}
        {talk?.latest ? (
          <b role="status">
            <Name>{`“${talk.latest}”`}</Name>
          </b>
        ) : (
          heading.filter(Boolean).join(" · ")
        )}
      </h1>
      {talk && (
        <button
          type="button"
          class="icon"
          aria-label={socialWords.talk}
          onClick={() => setOpen("talk")}
        >
          <Icon name="talk" />
        </button>
      )}
      <button
        type="button"
        class="icon for-history"
        aria-label={tableWords.history}
        onClick={() => setOpen("history")}
      >
        <Icon name="history" />
      </button>
      <button type="button" class="icon" aria-label={words.menu} onClick={() => setOpen("menu")}>
        <Icon name="menu" />
      </button>

      {open === "menu" && <Menu update={update} onOpen={setOpen} />}
      {open === "talk" && talk && <TalkDialog update={update} talk={talk} onClose={close} />}
      {open === "history" && (
        <Dialog title={tableWords.history} onClose={close}>
          <GameHistory lines={lines} names={namesIn(match)} />
        </Dialog>
      )}
      {open === "rules" && (
        <Dialog title={words.howToPlay} onClose={close}>
          <Rules target={match.options?.target} />
        </Dialog>
      )}
      {open === "share" && (
        <Dialog title={words.share} onClose={close}>
          <Share to={href("match", match.id)} />
        </Dialog>
      )}
      {(open === "resignGame" || open === "resignMatch") && (
        <Confirm
          key={gameNumber}
          title={words[open]}
          action={words.resign}
          onClose={close}
          onConfirm={async () =>
            act(
              update,
              open === "resignGame"
                ? { case: open, value: { gameNumber } }
                : { case: open, value: {} },
              await cancellable(),
            )
          }
        >
          <p>{words.resignWarning}</p>
        </Confirm>
      )}
    </div>
  );
}

function Menu({
  update: { match, seat },
  onOpen,
}: {
  update: MatchUpdate;
  onOpen: (open?: Open) => void;
}) {
  const checked = match.id in unfairMatches.value ? 0 : fairGames.value[match.id]?.length;
  const opener = (open: Open, text: string) => <Button onClick={() => onOpen(open)}>{text}</Button>;
  return (
    <Dialog title={words.menu} onClose={() => onOpen()}>
      <p class="soft">
        {wordTerms(match)}. {checked ? words.gamesChecked(checked) : ""}{" "}
        {match.paused && words.paused}
      </p>
      <Choice
        label={words.pace}
        options={[
          [1.6, words.paces.slow],
          [1, words.paces.usual],
          [0.5, words.paces.quick],
          [0, words.paces.instant],
        ]}
        value={pace.value}
        onChange={(value) => (pace.value = value)}
      />
      <Choice<string>
        label={shellWords.language}
        options={Object.entries(LANGUAGES)}
        value={language.value}
        onChange={(value) => (chosenLanguage.value = value)}
      />
      <Checkbox
        label={words.showTips}
        value={wantsTips.value}
        onChange={(value) => (wantsTips.value = value)}
      />
      <div class="pair">
        {opener("rules", words.howToPlay)}
        {opener("share", words.share)}
        {seat !== undefined && !match.result && (
          <>
            {opener("resignGame", words.resignGame)}
            {(match.options?.games ?? 1) > 1 && opener("resignMatch", words.resignMatch)}
          </>
        )}
      </div>
      <small class="keys">{words.keys}</small>
    </Dialog>
  );
}
