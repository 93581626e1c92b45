// Which rule and which contract are on show, and what has been proved.

import { batch, computed, effect, signal } from "@preact/signals";

import type { Place } from "../api/common";
import type { Drawn, Proof, TransformDescription } from "../api/transform";
import { graph_state } from "../graph/GraphState";
import { from_address, keep_in_address } from "../shell/address";
import { description, saved } from "../shell/session";
import { stage } from "../shell/Workbench";
import { item_at, reveal } from "../source/marks";
import { Batch } from "../ui/Batch";

export const model = computed(() => description.value as TransformDescription);
export const rules = computed(() => model.value.layers.flatMap((layer) => layer.rules));

export const proving = new Batch<Proof>("prove", saved?.command === "prove" ? (saved.report as Proof[]) : undefined);
export const start_proofs = () => void proving.start(model.peek().contracts.map((_, contract) => ({ contract })));

const rule_name = signal(from_address("rule"));
const contract_name = signal(from_address("contract"));
effect(() => keep_in_address("rule", rule_name.value));
effect(() => keep_in_address("contract", contract_name.value));

const named = <Item extends Drawn>(items: Item[], name: string | null) =>
  items.find((item) => item.name === name) ?? items[0];

export const rule = computed(() => named(rules.value, rule_name.value));
/** Or an assumption. */
export const contract = computed(() =>
  named([...model.value.contracts, ...model.value.assumptions], contract_name.value),
);
export const proof = computed(
  () => contract.value && proving.answers.value[model.value.contracts.indexOf(contract.value)],
);

function go(to: string, choice: typeof rule_name, name: string) {
  batch(() => {
    choice.value = name;
    stage.value = to;
  });
}

export function show_rule(name: string) {
  go("rule", rule_name, name);
  reveal(rule.peek()?.place ?? null);
}

/** Or its counterexample, if it has one. */
export function show_contract(name: string) {
  contract_name.value = name;
  stage.value = proof.peek()?.counterexample ? "counterexample" : "contract";
  reveal(contract.peek()?.place ?? null);
}

/** Goes to the rule, contract or layer of which a part last starts before the end of this line. */
export function show_what_is_at(point: Place) {
  const { layers, contracts, assumptions } = model.peek();
  let nearest = { line: 0, go: () => {} };
  const consider = (parts: { place?: Place | null }[], go: () => void) => {
    for (const { place } of parts) {
      if (place?.file === point.file && place.line <= point.line && place.line > nearest.line) {
        nearest = { line: place.line, go };
      }
    }
  };
  const consider_all = (all: Drawn[], kind: string, choice: typeof rule_name) => {
    for (const { name, place, graph } of all) {
      consider([{ place }, ...graph.nodes], () => {
        graph_state(`${kind} ${name}`).selected.value = item_at([...graph.nodes, ...graph.edges], point)?.id ?? null;
        go(kind, choice, name);
      });
    }
  };
  consider_all(rules.peek(), "rule", rule_name);
  consider_all([...contracts, ...assumptions], "contract", contract_name);
  consider(layers, () => (stage.value = "layers"));
  nearest.go();
}
