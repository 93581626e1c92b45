import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";

import type { Drawn, Layer } from "../api/transform";
import { Graph, type GraphData, type Highlights } from "../graph/Graph";
import { Empty } from "../ui";
import { contract, model, proof, rule, rules, show_contract, show_rule } from "./state";

function layers_graph(layers: Layer[]): GraphData {
  return {
    nodes: layers.flatMap(({ name, place, rules }, layer) => [
      { id: `${layer}`, label: name, place, tag: rules.length === 1 ? "1 rule" : `${rules.length} rules` },
      ...rules.map(({ name, place }) => ({ id: `${layer} ${name}`, parent: `${layer}`, label: name, place })),
    ]),
    edges: layers.flatMap(({ base }, layer) =>
      base === null ? [] : [{ id: `to ${layer}`, source: `${base}`, target: `${layer}` }],
    ),
  };
}

/** Each entry is the classes of a box or a line, and their meaning. */
function Legend({ entries }: { entries: [string, string][] }) {
  return (
    <div class="key">
      {entries.map(([classes, meaning]) => (
        <span>
          <i class={classes} />
          {meaning}
        </span>
      ))}
    </div>
  );
}

function Choice(props: { label: string; items: Drawn[]; chosen: Drawn; onChoose: (name: string) => void }) {
  return (
    <select
      aria-label={props.label}
      value={props.chosen.name}
      onChange={(event) => props.onChoose(event.currentTarget.value)}
    >
      {[...new Set(props.items.map(({ name }) => name))].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function LayersPicture() {
  const { layers } = model.value;
  const graph = useMemo(() => layers_graph(layers), [layers]);
  if (layers.length === 0) return <Empty title="There are no layers" />;
  const { good = [], bad = [] } = proof.value?.counterexample ?? {};
  const tones = new Map([
    ...(proof.value?.rules ?? []).map((name) => [name, "accent"] as const),
    ...good.map(({ name }) => [name, "pass"] as const),
    ...bad.map(({ name }) => [name, "fail"] as const),
  ]);
  const highlights: Highlights = Object.fromEntries(
    graph.nodes.map(({ id, parent, label = "" }) => [id, parent ? tones.get(label) : undefined]),
  );
  const open = (id: string) => id.includes(" ") && !id.startsWith("to") && show_rule(id.slice(id.indexOf(" ") + 1));
  const roles: [string, string][] = [
    ["pass", "good"],
    ["fail", "bad"],
  ];
  return (
    <div class="transformation">
      <Graph name="layers" graph={graph} highlights={highlights} direction="DOWN" onActivate={open}>
        <span class="muted">Double-click a rule to open it</span>
      </Graph>
      {proof.value && (
        <Legend
          entries={[["accent", `bears on ${contract.value?.name}`], ...(proof.value.counterexample ? roles : [])]}
        />
      )}
    </div>
  );
}

export function RulePicture() {
  const shown = rule.value;
  if (!shown) return <Empty title="There are no rules" />;
  return (
    <div class="transformation">
      <Graph name={`rule ${shown.name}`} graph={shown.graph} direction="DOWN">
        <Choice label="Rule" items={rules.value} chosen={shown} onChoose={show_rule} />
      </Graph>
      <Legend
        entries={[
          ["accent", "any"],
          ["warning", "exists"],
          ["fail dashed", "must not be there"],
          ["", "reused"],
          ["pass", "created"],
          ["trace", "backward link"],
        ]}
      />
    </div>
  );
}

export function ContractPicture() {
  const shown = contract.value;
  const { contracts, assumptions } = model.value;
  if (!shown) return null;
  const graph = proof.value?.counterexample?.contract ?? shown.graph;
  const blame: [string, string][] = graph === shown.graph ? [] : [["broken", "the part that is broken"]];
  return (
    <div class="transformation">
      <Graph name={`contract ${shown.name}`} graph={graph} direction="DOWN">
        <Choice label="Contract" items={[...contracts, ...assumptions]} chosen={shown} onChoose={show_contract} />
      </Graph>
      <Legend
        entries={[
          ["accent", "input"],
          ["pass", "output"],
          ["fail dashed", "must not be there"],
          ["trace", "trace link"],
          ...blame,
        ]}
      />
    </div>
  );
}

/** More trace links than this hide the rest of a counterexample, so they are not drawn at first. */
const most_traces = 20;

const traces_in = (graph: GraphData) => graph.edges.filter((edge) => edge.class === "trace");

/** Each created object names what it comes from instead. */
function without_traces(graph: GraphData): GraphData {
  const traces = traces_in(graph);
  const names = new Map(graph.nodes.map(({ id, label = "" }) => [id, label.split(":")[0]]));
  const nodes = graph.nodes.map((node) => {
    const sources = traces.filter(({ target }) => target === node.id).map(({ source }) => names.get(source));
    return sources.length > 0 ? { ...node, details: [...(node.details ?? []), `from ${sources.join(", ")}`] } : node;
  });
  return { nodes, edges: graph.edges.filter((edge) => edge.class !== "trace") };
}

export function CounterexamplePicture() {
  const whole = proof.value?.counterexample?.graph;
  const wanted = useSignal<boolean | null>(null);
  const has_traces = wanted.value ?? (!whole || traces_in(whole).length <= most_traces);
  const graph = useMemo(() => (whole && !has_traces ? without_traces(whole) : whole), [whole, has_traces]);
  if (!graph) return null;
  const blamed = graph.nodes.filter((node) => node.class === "fail").map(({ id }) => id);
  return (
    <div class="transformation">
      <Graph
        name={`counterexample ${contract.value?.name}`}
        graph={graph}
        focus={blamed}
        least_scale={0.8}
        direction="DOWN"
      >
        <label>
          <input type="checkbox" checked={has_traces} onChange={() => (wanted.value = !has_traces)} />
          Trace links
        </label>
      </Graph>
      <Legend
        entries={[
          ["fail", "to blame"],
          ["containment", "containment"],
          ["reference", "reference"],
          ["trace", "trace link"],
        ]}
      />
    </div>
  );
}
