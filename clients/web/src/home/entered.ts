import { remembered } from "../shell";

/** The player's current tournament, stored so that the home screen need not ask the server. */
export const entered = remembered<{ id: string; name: string; playerId: string } | null>(
  "entered",
  null,
);
