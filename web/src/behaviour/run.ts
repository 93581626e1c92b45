// The run on show and the step in it that is looked at. The diagram, the time line and the panels all follow these.

import { batch, computed, signal } from "@preact/signals";

import type { Behaviour, Run, Snapshot } from "../api/behaviour";
import { description } from "../shell/session";
import { macro_ends } from "./macro_steps";

export const behaviour = computed(() => description.value as Behaviour);

export const run = signal<Run | null>(null);
/** What the run is, such as a counterexample. Null for the user's own. */
export const run_title = signal<string | null>(null);
/** How many of its steps have been taken: 0 is the initial state. */
export const step = signal(0);

export function snapshot_at(shown: Run, steps: number): Snapshot {
  return shown.steps[steps - 1]?.target ?? shown.initial;
}

export const snapshot = computed(() => run.value && snapshot_at(run.value, step.value));

/** Classes for the diagram, as in `Highlights`: by number for a chart, and by label for the steps of other models. */
export interface Overlay {
  states?: Record<number, string>;
  transitions?: Record<number, string>;
  labels?: Record<string, string>;
}

export const overlay = signal<Overlay | null>(null);

export function go_to_step(wanted: number) {
  step.value = Math.min(Math.max(wanted, 0), run.peek()?.steps.length ?? 0);
}

/** Shows a run, at its end unless `at` says otherwise. In a live page the user can go on from any of its steps. */
export function play(shown: Run, title: string | null, at = shown.steps.length) {
  batch(() => {
    run.value = shown;
    run_title.value = title;
    go_to_step(at);
  });
}

/** Whether the user takes, and goes back by, single steps rather than macro-steps. */
export const is_micro = signal(false);

/** Where the buttons of the time line stop. */
export const stops = computed(() => {
  if (!run.value) return [0];
  if (!is_micro.value) return macro_ends(run.value, behaviour.value.chart !== null);
  return [0, ...run.value.steps.map((_, index) => index + 1)];
});

export const previous_stop = computed(() => stops.value.findLast((stop) => stop < step.value) ?? 0);
export const next_stop = computed(() => stops.value.find((stop) => stop > step.value));

/** The steps since the previous stop, and the state before them. The page marks what these have done. */
export const recent_moves = computed(() => run.value?.steps.slice(previous_stop.value, step.value) ?? []);
export const earlier_snapshot = computed(() => run.value && snapshot_at(run.value, previous_stop.value));

/** Names the files that the page offers. */
export const file_stem = computed(() => behaviour.value.title.replace(/^.*\/|\.[^.]*$/g, ""));

/** Whether it is one of the sets and queues that the semantics adds to a machine's variables, and is empty. */
export function is_idle_bookkeeping(variable: number, value: string | undefined): boolean {
  const { chart, variables } = behaviour.value;
  return chart !== null && variables[variable]?.place === null && (value === "[]" || value === "{}");
}
