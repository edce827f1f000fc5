import { remembered } from "../shell";

/** The tournament that a player is in, kept so that the first screen need not ask the server. */
export const entered = remembered<{ id: string; name: string; playerId: string } | null>(
  "entered",
  null,
);
