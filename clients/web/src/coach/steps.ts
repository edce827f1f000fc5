import type { Moment } from "@pegboard/client/v1";
import { stepsOf, type Step } from "../table/steps";

export interface ReviewStep {
  step: Step;
  /** The index of the review's moment that this step belongs to. */
  moment: number;
}

/** The steps of a reviewed game, with both hands face up. */
export function reviewStepsOf(moments: readonly Moment[]): ReviewStep[] {
  const steps: ReviewStep[] = [];
  let last: Step | undefined;
  for (const [moment, { events, views }] of moments.entries()) {
    for (const event of events) {
      for (const step of stepsOf(last, event)) {
        last = step;
        if (!step.line || event.kind.case === "gameStarted") continue;
        // A moment's views are taken at its end, which may be in the next deal.
        const held = (seat: 0 | 1) =>
          views[seat]?.dealNumber === step.scene.dealNumber ? views[seat].hand : [];
        const scene = { ...step.scene, hands: [held(0), held(1)] as const };
        steps.push({ moment, step: { ...step, scene, call: step.call ?? step.line } });
      }
    }
  }
  return steps;
}
