import type { Moment } from "@pegboard/client/v1";
import { beatsOf, type Beat } from "../table/beats";

export interface Step {
  beat: Beat;
  /** The index of the moment that it belongs to. */
  moment: number;
}

/** A reviewed game's beats, with both hands face up. */
export function stepsOf(moments: readonly Moment[]): Step[] {
  const steps: Step[] = [];
  let last: Beat | undefined;
  for (const [moment, { events, views }] of moments.entries()) {
    for (const event of events) {
      for (const beat of beatsOf(last, event)) {
        last = beat;
        if (!beat.line || event.kind.case === "gameStarted") continue;
        // A moment's views are from its end, which may be in the next deal.
        const held = (seat: 0 | 1) =>
          views[seat]?.dealNumber === beat.scene.dealNumber ? views[seat].hand : [];
        const scene = { ...beat.scene, hands: [held(0), held(1)] as const };
        steps.push({ moment, beat: { ...beat, scene, call: beat.call ?? beat.line } });
      }
    }
  }
  return steps;
}
