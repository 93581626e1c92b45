import type { Move } from "../api/behaviour";

export function duration(milliseconds: number): string {
  if (milliseconds >= 120_000 && milliseconds % 60_000 === 0) return `${milliseconds / 60_000} min`;
  return milliseconds >= 1000 ? `${milliseconds / 1000} s` : `${milliseconds} ms`;
}

/** Of a move, or of so many ticks like it. */
export function step_name({ label, direction }: Move, count = 1): string {
  return direction === "time" ? `+${duration(count * Number(/\d+/.exec(label)?.[0]))}` : label;
}
