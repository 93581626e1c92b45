// A `.motion` model. src/view/motion writes these shapes. Numbers that are texts are exact, and all are in the units of
// the model. Sensors, targets, restrictions and limits are known by their places in the description.

import type { Description, Diagnostic, Place, Verdict } from "./common";

export type Kind = "absolute" | "relative";

export interface Sensor {
  name: string;
  unit: string;
  /** The ends of its slider. */
  low: number;
  high: number;
  start: string;
  far: string;
  /** The same distance in all geometries, or else only itself. */
  group: number[];
}

/** By the name of the sensor. The others read their `start`, or with `is_far` their `far`. */
export type Readings = Record<string, string>;

export interface InForce {
  target: number;
  kind: Kind;
  value: number;
  exactly: string;
  unit: string;
  /** Those that give the minimum. */
  limits: number[];
}

/** The answer to `step`, which is asked with `is_far`, the names that are `active` and the readings of some `steps`. */
export interface Situation {
  is_far: boolean;
  readings: Readings;
  active: string[];
  /** Active only because they were. */
  held: string[];
  limits: InForce[];
  remarks: Diagnostic[];
}

export interface MotionDescription extends Description {
  objects: number;
  sensors: Sensor[];
  targets: { name: string; limits: number[]; sensors: number[] }[];
  restrictions: { name: string; place: Place | null }[];
  limits: { restriction: number; place: Place | null }[];
  start: Situation;
}

export interface PlotPoint {
  x: number;
  /** Null where there is no limit. */
  y: number | null;
  limit: number;
}

/** A list of them answers `curves`, which is asked with a `target`, `sensors`, `readings` and `is_far`. */
export interface PlotData {
  kind: Kind;
  target: number;
  sensor: number;
  /** Of the limit. */
  unit: string;
  falling: PlotPoint[];
  /** Empty without hysteresis. */
  rising: PlotPoint[];
  marks: (PlotPoint & { violation: number })[];
  /** What other sensors read. */
  others: string;
}

/** The answer to `overview`, which is asked with a `target`. Its marks are those of the last `check`. */
export interface Overview {
  plots: PlotData[];
  /** Completes "stopped ...", or is empty. */
  stopped: string;
}

export interface Witness {
  story: string;
  steps: Situation[];
  /** For `monotone`: in place of the last step. */
  closer: Situation | null;
  target: number;
  sensors: number[];
  restrictions: number[];
  limits: number[];
}

export interface Violation {
  pattern: string;
  diagnostic: Diagnostic;
  targets: number[];
  witness: Witness;
}

export interface Property {
  name: string;
  verdict: Verdict;
  remark: string;
  text: string;
  place: Place | null;
  witness: Witness | null;
}

/** The answer to `check`. */
export interface Checks {
  verdict: Verdict;
  stopped: string;
  patterns: { name: string; counts: Partial<Record<Verdict, number>> }[];
  violations: Violation[];
  /** The user's own, and the instances of patterns that have a remark. */
  properties: Property[];
  idle: Diagnostic[];
}

/** The `report` of a saved page. */
export interface MotionReport {
  checks: Checks;
  overview: Overview;
}
