/** Following one tournament. */

import {
  ClubService,
  TournamentService,
  type PairingGame,
  type TournamentState,
} from "@pegboard/client/v1";
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { client, href, language, useStream } from "../shell";
import { TournamentModel } from "./model";

export const tournaments = client.service(TournamentService);
export const clubs = client.service(ClubService);

export interface Live {
  model: TournamentModel;
  /** The entry code, if this visitor has been given it. */
  code: string;
  /** A link within the tournament. It keeps the code, for a visitor who looks before joining. */
  link: (...parts: (string | number)[]) => string;
  /** Shows the state that a call answered with, without waiting for the stream. */
  show: (state: TournamentState | undefined) => void;
}

export const LiveContext = createContext<Live | undefined>(undefined);

export function useLive(): Live {
  return useContext(LiveContext) as Live;
}

/** `address` is a tournament's id or its entry code. */
export function useWatch(address: string): { live?: Live; error: unknown } {
  const [model, setModel] = useState<TournamentModel>();
  const [answer, setAnswer] = useState<TournamentState>();
  // The stream's changes build on what it sent itself, so it is reopened after a call's answer.
  const error = useStream(
    async (options) => {
      const request = { tournament: address, sendChanges: true };
      for await (const { kind } of tournaments.watchTournament(request, options)) {
        if (kind.case === "change") setModel((last) => last?.afterChange(kind.value));
        if (kind.case !== "state") continue;
        setModel((last) => last?.after(kind.value) ?? new TournamentModel(kind.value));
      }
    },
    [address, answer, language.value],
  );
  if (!model) return { error };
  const live: Live = {
    model,
    code: model.state.entryCode || (address === model.id ? "" : address),
    link: (...parts) => href("t", address, ...parts),
    show(state) {
      if (state) setModel((last) => newer(last, new TournamentModel(state)));
      setAnswer(state);
    },
  };
  return { live, error };
}

/** A slow answer must not take the screen back, which would drop what has been typed since. */
function newer(shown: TournamentModel | undefined, answer: TournamentModel): TournamentModel {
  return shown && shown.tournament.version > answer.tournament.version ? shown : answer;
}

/** The link to watch an online game, or to replay it once it has been played. */
export function gameLink({ matchId, result }: PairingGame): string {
  return href(result?.scores.length ? "replay" : "match", matchId);
}
