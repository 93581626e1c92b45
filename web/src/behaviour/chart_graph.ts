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

/** "on e when g goto T { a }" becomes "e [g] / a". */
export function label_of(text: string, with_actions: boolean): string {
  const [, head = "", actions = ""] = /^([^{]*)(?:\{(.*)\})?/s.exec(text) ?? [];
  const cause = head
    .replace(/\s+/g, " ")
    .replace(/(^| )(goto|priority) .*/, "")
    .replace(/^on /, "")
    .replace(/(^| )when (.*\S)/, "$1[$2]");
  const effect = actions
    .trim()
    .replace(/;?\s*\n\s*/g, "; ")
    .replace(/\{; /g, "{ ")
    .replace(/; \}/g, " }");
  return with_actions && effect ? `${cause}\n/ ${effect}`.trim() : cause.trim();
}

function node_of({ name, kind, place }: ChartState, id: string, parent?: string): GraphNode {
  if (kind.includes("history")) {
    return {
      id,
      parent,
      place,
      shape: "circle",
      label: kind.includes("deep") ? "H*" : "H",
      tooltip: `${kind} ${name}`,
    };
  }
  const shape = kind === "final" ? "final" : undefined;
  return { id, parent, place, shape, label: name, tag: plain.has(kind) ? undefined : kind, details: [] };
}

/** State 0, which is around all others, is drawn only if it has transitions or regions. */
export function chart_graph(chart: NonNullable<Behaviour["chart"]>, with_actions: boolean): ChartGraph {
  const graph: ChartGraph = { nodes: [], edges: [], state_ids: [], transition_ids: [] };
  const counts = new Map<string, number>();
  const unique = (id: string) => {
    const count = counts.get(id) ?? 0;
    counts.set(id, count + 1);
    return count > 0 ? `${id}#${count}` : id;
  };
  const draws_root = chart.transitions.some(({ source }) => source === 0);
  const nodes: (GraphNode | undefined)[] = [];
  const sizes = new Map<number | null, number>();
  for (const { parent } of chart.states) sizes.set(parent, (sizes.get(parent) ?? 0) + 1);

  for (const [index, state] of chart.states.entries()) {
    const parent = nodes[state.parent ?? -1]?.id;
    const id = unique(`${parent ?? ""}/${state.name}`);
    graph.state_ids.push(id);
    if (index === 0 && !draws_root) continue;
    const node = node_of(state, id, parent);
    const around = chart.states[state.parent ?? -1]?.kind ?? "exclusive";
    if (!one_at_a_time.has(around)) {
      node.class = "dashed";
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
    const item = { label: label_of(text, with_actions), tooltip: text, place };
    const ends = targets.length > 0 ? targets.map((target) => graph.state_ids[target]) : [undefined];
    const ids = ends.map((target) => {
      const id = JSON.stringify([from, target, text]);
      if (drawn.has(id)) return id;
      drawn.add(id);
      if (target === undefined)
        nodes[source]?.details?.push({ id, ...item, label: label_of(text, true).replace("\n", " ") });
      else graph.edges.push({ id, source: from, target, ...item });
      return id;
    });
    graph.transition_ids.push(ids);
  }
  return graph;
}
