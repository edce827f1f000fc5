/** One tournament: its heading and tabs, and which part is at which address. */

import { useEffect } from "preact/hooks";
import { entered } from "../home/entered";
import { href, me } from "../shell";
import { Announcement } from "../social/news";
import { words as common } from "../shell/words";
import { Button, Failure, Loading, Notice, Screen, Tabs, Tag } from "../ui";
import { Bracket } from "./bracket";
import { Toast, Warnings } from "./director/actions";
import { Dashboard } from "./director/dashboard";
import { Entrants } from "./director/entrants";
import { PairingsSheet, Slips } from "./director/printouts";
import { Scorecards } from "./director/scorecards";
import { Setup } from "./director/setup";
import { Games } from "./games";
import { LiveContext, useLive, useWatch } from "./live";
import { Log } from "./log";
import { isBracket } from "./model";
import { Now } from "./now";
import { Pairings } from "./pairings";
import { Projector } from "./projector";
import { Scorecard } from "./scorecard";
import { FinalPlaces, Standings } from "./standings";
import { formatName, progress, startTime } from "./wording";
import { words } from "./words";

export function TournamentScreen({ address, parts }: { address: string; parts: string[] }) {
  const { live, error } = useWatch(address);
  const [part = "", detail] = parts;
  useEffect(() => {
    scrollTo(0, 0);
  }, [part, detail]);
  if (error) {
    return (
      <Screen title={common.tournaments} isNarrow>
        <Failure error={error} />
        <Button href={href("tournaments")}>{words.allTournaments}</Button>
      </Screen>
    );
  }
  if (!live) return <Loading />;
  const number = Number(detail) || undefined;
  return (
    <LiveContext.Provider value={live}>
      {part === "projector" ? (
        <Projector />
      ) : part === "print" ? (
        <PairingsSheet number={number} />
      ) : part === "scorecards" ? (
        <Scorecards />
      ) : part === "slips" ? (
        <Slips />
      ) : (
        <Tabbed part={part} number={number} />
      )}
    </LiveContext.Provider>
  );
}

function Tabbed({ part, number }: { part: string; number?: number }) {
  const { model, link } = useLive();
  const { settings, tournament } = model;
  const { youDirect } = model.state;
  useRememberedTournament();
  const hasBracket = model.knockout.length > 0 || settings.playoff;
  const tabs: [boolean, string, string][] = [
    [true, link(), youDirect ? words.dashboard : words.now],
    [youDirect, link("players"), words.players],
    [true, link("pairings"), words.pairings],
    [true, link("standings"), words.standings],
    [hasBracket || isBracket(settings), link("bracket"), words.bracket],
    [youDirect, link("settings"), words.settings],
    [true, link("log"), words.logAndFiles],
  ];
  const parent = { games: "pairings", scorecard: "standings" }[part] ?? part;
  const lead = (
    <>
      <Tag kind={tournament.paused ? "warning" : "good"}>{progress(model)}</Tag>{" "}
      <small>
        <span class="on-desktop">{formatName(settings)} · </span>
        {words.playerCount(tournament.playerCount)}
        {model.isRegistering && settings.startTime && ` · ${words.startsAt(startTime(settings))}`}
      </small>
    </>
  );
  const projector = (
    <>
      {tournament.mainEventId && (
        <Button href={href("t", tournament.mainEventId)}>{words.mainEvent}</Button>
      )}
      {tournament.consolationId && (
        <Button href={href("t", tournament.consolationId)}>{words.consolation}</Button>
      )}
      <a class="button on-desktop" href={link("projector")} target="_blank">
        {words.openProjector}
      </a>
    </>
  );
  return (
    <Screen title={settings.name} lead={lead} actions={projector}>
      {tournament.announcement && (
        <Notice kind="warning">
          <Announcement text={tournament.announcement} />
        </Notice>
      )}
      <Tabs
        label={words.parts}
        current={parent ? link(parent) : link()}
        tabs={tabs.filter(([isShown]) => isShown).map(([, to, text]) => [to, text])}
      />
      <Part part={part} number={number} />
      {youDirect && <Toast />}
      {youDirect && <Warnings />}
    </Screen>
  );
}

/** Stores the tournament, so that the home screen can link back to it between rounds. */
function useRememberedTournament(): void {
  const { id, settings, you, state, isFinished } = useLive().model;
  const isIn = !isFinished && (state.youDirect || (you !== undefined && !you.withdrawn));
  useEffect(() => {
    const playerId = me.value?.id;
    if (isIn && playerId) entered.value = { id, name: settings.name, playerId };
    else if (entered.value?.id === id && entered.value.playerId === playerId) entered.value = null;
  }, [isIn, settings.name]);
}

function Part({ part, number }: { part: string; number?: number }) {
  const { youDirect } = useLive().model.state;
  const refusal = <Notice kind="warning">{words.directorsOnly}</Notice>;
  switch (part) {
    case "pairings":
      return <Pairings number={number} />;
    case "games":
      return <Games pairingId={number} />;
    case "standings":
      return (
        <>
          <FinalPlaces />
          <Standings />
        </>
      );
    case "scorecard":
      return <Scorecard number={number} />;
    case "bracket":
      return <Bracket />;
    case "log":
      return <Log />;
    case "players":
      return youDirect ? <Entrants /> : refusal;
    case "settings":
      return youDirect ? <Setup /> : refusal;
  }
  return youDirect ? <Dashboard /> : <Now />;
}
