import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ChangeClubRequestSchema, Club } from "@pegboard/client/v1";
import { cancellable } from "../../shell";
import { clubs } from "../live";

export type Change = MessageInitShape<typeof ChangeClubRequestSchema>["change"];

export interface ClubProps {
  club: Club;
  onChange: () => void;
}

export async function changeClub({ club, onChange }: ClubProps, change: Change): Promise<void> {
  await clubs.changeClub({ clubId: club.id, change }, await cancellable());
  onChange();
}
