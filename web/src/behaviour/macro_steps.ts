import type { Run } from "../api/behaviour";

/**
 * The numbers of steps after which a macro-step has ended, with the start and the end of the run. Ticks in a row count as
 * one with what they set off. A model without a chart has no notion of its own: there each input starts one.
 */
export function macro_ends({ initial, steps }: Run, has_chart: boolean): number[] {
  const has_inputs = steps.some((move) => move.direction === "input");
  const ends = initial.is_stable || steps.length === 0 ? [0] : [];
  for (const [index, { direction, target }] of steps.entries()) {
    const next = steps[index + 1]?.direction;
    const is_over = has_chart ? target.is_stable && direction !== "time" : !has_inputs;
    if (next === undefined || is_over || (next === "input" && target.is_stable)) ends.push(index + 1);
  }
  return ends;
}
