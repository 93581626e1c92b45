import type { Behaviour, ChartState } from "../api/behaviour";
import type { GraphData, GraphNode } from "../graph/Graph";

export interface ChartGraph extends GraphData {
  /** The ids of each state and transition of the chart. They are made of names, so they survive an edit. */
  state_ids: string[];
  transition_ids: string[][];
}

/** Kinds of state in which the children are not all active at once. */
const one_at_a_time = new Set(["exclusive", "sequence", "interrupt"]);
const plain = new Set(["basic", "exclusive", "final"]);

/** The cause and the actions of "on e when g { a }", as "e [g]" and "a". SCXML's are written "e [g] / a" already. */
function parts_of(text: string, notation: string): [string, string?] {
  if (notation === "scxml") {
    const [, cause = "", actions] = /^([^[/]*(?:\[.*?\](?= \/|$))?) ?(?:\/ (.*))?/.exec(text) ?? [];
    return [cause.trim() || (actions ? "" : text), actions];
  }
  const [, head = "", actions] = /^([^{]*)(?:\{ ?(.*?) ?\}?$)?/.exec(text) ?? [];
  const cause = head
    .trim()
    .replace(/(^| )priority .*/, "")
    .replace(/^on /, "")
    .replace(/(^| )when (.*)/, `${head.length > 34 ? "\n" : "$1"}[$2]`);
  return [cause.trim(), actions?.replace(/([\w)\]]) (?=send |raise |if |for |[\w.]+(\[\S*\])? [:+-]=)/g, "$1; ")];
}

function node_of({ name, kind, place, is_deep }: ChartState, id: string, parent?: string): GraphNode {
  if (kind === "history") {
    return {
      id,
      parent,
      place,
      shape: "circle",
      label: is_deep ? "H*" : "H",
      tooltip: `${kind} ${name}`,
    };
  }
  // An operator without a name is numbered.
  if (/^[^#]*#\d+$/.test(name)) return { id, parent, place, tag: kind, tooltip: name, details: [] };
  const shape = kind === "final" ? "final" : undefined;
  return { id, parent, place, shape, label: name, tag: plain.has(kind) ? undefined : kind, details: [] };
}

/** State 0, which is around all others, is drawn only if it has transitions. */
export function chart_graph(model: Behaviour, with_actions: boolean): ChartGraph {
  const chart = model.chart ?? { states: [], transitions: [] };
  const graph: ChartGraph = { nodes: [], edges: [], state_ids: [], transition_ids: [] };
  const counts = new Map<string, number>();
  const unique = (id: string) => {
    const count = counts.get(id) ?? 0;
    counts.set(id, count + 1);
    return count > 0 ? `${id}#${count}` : id;
  };
  const draws_root = chart.transitions.some(({ source }) => source === 0);
  const nodes: (GraphNode | undefined)[] = [];
  // The name of a state in a component starts with that of its instance, which the box around it shows.
  const prefixes: string[][] = [];
  const sizes = new Map<number | null, number>();
  for (const { parent } of chart.states) sizes.set(parent, (sizes.get(parent) ?? 0) + 1);

  for (const [index, state] of chart.states.entries()) {
    const parent = nodes[state.parent ?? -1]?.id;
    const id = unique(`${parent ?? ""}/${state.name}`);
    graph.state_ids.push(id);
    if (index === 0 && !draws_root) continue;
    const prefix = prefixes[state.parent ?? -1]?.findLast((outer) => state.name.startsWith(outer)) ?? "";
    prefixes[index] = [...(prefixes[state.parent ?? -1] ?? []), `${state.name}.`];
    const node = { tooltip: state.name, ...node_of({ ...state, name: state.name.slice(prefix.length) }, id, parent) };
    const around = chart.states[state.parent ?? -1]?.kind ?? "exclusive";
    if (!one_at_a_time.has(around)) {
      node.class = "dashed region";
    } else if (state.is_initial && (sizes.get(state.parent) ?? 0) > 1) {
      graph.nodes.push({ id: `start ${id}`, parent, shape: "dot" });
      graph.edges.push({ id: `enter ${id}`, source: `start ${id}`, target: id });
    }
    nodes[index] = node;
    graph.nodes.push(node);
  }

  // The copies that replication makes of a transition read the same, and are drawn once.
  const drawn = new Set<string>();
  for (const { source, targets, text, place } of chart.transitions) {
    const from = graph.state_ids[source] ?? "";
    const [cause, actions] = parts_of(text, model.notation);
    // Without targets and without a cause, only its actions tell what it is.
    const has_actions = actions && (with_actions || (targets.length === 0 && !cause));
    const item = { label: has_actions ? `${cause}\n/ ${actions}`.trim() : cause, tooltip: text, place };
    const ends = targets.length > 0 ? targets.map((target) => graph.state_ids[target]) : [undefined];
    const ids = ends.map((target) => {
      const id = JSON.stringify([from, target, text]);
      if (drawn.has(id)) return id;
      drawn.add(id);
      if (target === undefined) nodes[source]?.details?.push({ id, ...item });
      else graph.edges.push({ id, source: from, target, ...item });
      return id;
    });
    graph.transition_ids.push(ids);
  }
  return graph;
}
