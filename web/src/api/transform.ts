// A transformation with its contracts. src/view/transform writes these shapes.

import type { GraphData } from "../graph/model";
import type { Description, Place, Verdict } from "./common";

/** A rule, a contract or an assumption. */
export interface Drawn {
  name: string;
  place: Place | null;
  graph: GraphData;
}

export interface Layer {
  name: string;
  place: Place | null;
  /** The layer whose output it goes on with. */
  base: number | null;
  rules: Drawn[];
}

export interface Contract extends Drawn {
  text: string;
}

export interface TransformDescription extends Description {
  layers: Layer[];
  assumptions: Contract[];
  contracts: Contract[];
}

export interface Role {
  name: string;
  has_fired: boolean;
}

export interface Counterexample {
  graph: GraphData;
  /** The contract's graph, with the part that is to blame marked. */
  contract: GraphData;
  failed: string;
  place: Place | null;
  /** That part holds, and should not. */
  is_negated: boolean;
  good: Role[];
  bad: Role[];
  /** XMI, for each input of the rules. */
  inputs: string[];
}

/** The answer to `prove`, which is asked with the number of a `contract`. A saved page's `report` has one for each. */
export interface Proof {
  verdict: Verdict;
  remark: string;
  is_vacuous: boolean;
  /** Those that the verdict rests on. */
  rules: string[];
  counterexample: Counterexample | null;
}
