import type { Club } from "@pegboard/client/v1";
import { words } from "./words";

export function clubName({ name, directors }: Club): string {
  return name || words.clubOf(directors[0]?.name ?? "");
}
