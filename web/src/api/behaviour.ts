// Models that are transition systems. Each request may have `semantics`, which replaces the model's own.

import type { Description, Diagnostic, Place } from "./common";

export interface ChartState {
  name: string;
  /** As in the manual: basic, exclusive, parallel, history, final, and the operators. */
  kind: string;
  parent: number | null;
  is_initial: boolean;
  /** Of a history state. */
  is_deep: boolean;
  place: Place | null;
}

export interface ChartTransition {
  source: number;
  targets: number[];
  /** Trigger, guard and actions, as written. */
  text: string;
  place: Place | null;
}

export interface Behaviour extends Description {
  kind: "behaviour";
  notation: string;
  /** Only for a state machine. States come after their parents. */
  chart: { states: ChartState[]; transitions: ChartTransition[] } | null;
  variables: { name: string; place: Place | null }[];
  has_timers: boolean;
}

/** A state of the system. */
export interface Snapshot {
  /** The same for equal states, until the model is reloaded. */
  key: string;
  /** For each of `Behaviour.variables`. */
  values: string[];
  /** States of the chart. */
  active: number[];
  /** False within a macro-step. */
  is_stable: boolean;
  timers: { name: string; remaining: number }[];
}

export interface Move {
  label: string;
  direction: "input" | "output" | "internal" | "time";
  /** Of the rule that gives it. */
  place: Place | null;
  /** Transitions of the chart that it takes. */
  transitions: number[];
  target: Snapshot;
}

/**
 * A run is named by its steps: each label, and which of the moves with that label it takes. That is what the address
 * keeps, and it mostly survives an edit of the model.
 */
export type Route = [label: string, choice: number][];

export interface Run {
  initial: Snapshot;
  steps: Move[];
  route: Route;
  /** The steps from here on repeat for ever. */
  loop: number | null;
}

/** `simulate`: follows `route`, or the text of a trace file. Then takes `take`, a label, if there is one. */
export interface SimulateRequest {
  route?: Route;
  trace?: string;
  take?: string;
  /** Whether it ends with the steps that are forced, up to the end of the macro-step. */
  settle?: boolean;
}

export interface Simulation extends Run {
  /** What is possible at its end; `more` are left out. */
  moves: (Move & { choice: number })[];
  more: number;
  /** As a trace file, which `lockstep simulate --trace` replays. */
  trace: string;
  /** Why it ends early, if it does, and any error step. */
  diagnostics: Diagnostic[];
}

/** `successors`, asked with `{key, offset}` of a snapshot that the server has given out: a page of its moves. */
export interface Successors {
  moves: (Move & { choice: number })[];
  more: number;
}
