// What `check`, `compare` and `test` have found on a transition system. src/view/results writes these shapes.

import type { Behaviour, Run } from "./behaviour";
import type { Diagnostic, Place, Verdict } from "./common";

export interface Evidence {
  run: Run;
  /** How many more steps it has than a page is sent. */
  omitted: number;
  /** All of it, as a trace file. */
  trace: string;
}

/** `check`: decides deadlock freedom, the model's own properties and those of the files, or else `property`. */
export interface CheckRequest {
  property?: string;
  /** By `PropertyResult.number`. */
  only?: number[];
  /** Gives up after a second. */
  glance?: boolean;
  /** By an explicit search of the whole model, which alone gives `branches`. */
  whole?: boolean;
}

/** The first `steps` of a part of the state space, in which state 0 is initial. */
export interface Branches {
  states: number;
  transitions: number;
  steps: [source: number, label: string, target: number][];
}

export interface PropertyResult {
  number: number;
  name: string;
  text: string;
  place: Place | null;
  verdict: Verdict;
  /** A property that is expected to fail passes if it does not hold. */
  holds: boolean | null;
  remark: string;
  /** What the end of the run shows. */
  ending: string;
  evidence: Evidence | null;
  /** No single path explains it, and the run leads to where the explanation branches. */
  is_branching: boolean;
  branches: Branches | null;
}

export interface Check {
  /** Those that every check includes, such as freedom from errors, are left out when they pass. */
  results: PropertyResult[];
  /** How far the search went, and why it stopped. */
  extent: string;
  diagnostics: Diagnostic[];
}

export interface Parameters {
  preset: string;
  values: Record<string, string>;
}

/** `menu`: the parameters of a machine's semantics. It is refused if the machine has no meaning under them. */
export interface Menu {
  chosen: Parameters;
  presets: Parameters[];
  /** One without choices takes an expression or a number. */
  parameters: { name: string; choices: string[] }[];
}

export interface Side {
  name: string;
  description: Omit<Behaviour, "sources">;
  /** Those that the other side lacks. */
  own_labels: string[];
  evidence: Evidence | null;
}

/** `difference`: between a machine under its own semantics and under that of the request. */
export interface Comparison {
  verdict: Verdict;
  summary: string;
  ending: string;
  /** It holds on the left and fails on the right. Empty if there is none. */
  formula: string;
  why_no_formula: string;
  sides: [Side, Side];
}

export interface Failure {
  name: string;
  /** The model's run up to the wrong answer. */
  evidence: Evidence;
  /** The model cannot follow the test that far. */
  is_foreign: boolean;
  /** Answers, in which `delta` is silence. */
  expected: string[][];
  observed: string[];
  /** Completes "the program ...", or is empty. */
  fault: string;
  error_output: string;
  is_flaky: boolean;
  times: number;
  replay: string;
}

export interface Coverage {
  /** Of the chart. */
  states: number[];
  /** For a chart, its transitions. */
  rules: { name: string; place: Place | null; is_taken: boolean }[];
  labels: string[];
  other_labels: string[];
  /** Tested steps that the model does not have. */
  foreign_steps: number;
  /** False if more may have been covered. */
  is_whole: boolean;
}

/** `tests`, asked with `{result}`, which `test --json` printed, or with `{suite}`, the text of a stored suite. */
export interface Tests {
  /** Null for a suite, which has not run. */
  verdict: Verdict | null;
  summary: string;
  reason?: string;
  failures: Failure[];
  /** Tests of a suite that did not pass. */
  unsettled: { name: string; has_failed: boolean }[];
  /** Those of the transitions of the state space that were not covered. */
  untested_labels: string[];
  coverage: Coverage | null;
  why_no_coverage?: string;
}

/** The `report` of a saved page whose command was stopped with nothing to show. */
export interface Stopped {
  stopped: string;
}
