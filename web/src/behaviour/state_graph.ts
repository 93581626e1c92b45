import type { Move, Run, Snapshot } from "../api/behaviour";
import type { GraphData, GraphEdge, GraphNode } from "../graph/Graph";
import type { Exploration, Seen } from "./Exploration";
import { behaviour, is_idle_bookkeeping, snapshot_at } from "./run";

/** So many moves of a state appear at a time. */
export const page_size = 6;
/** So many steps of a long run are drawn at a time. */
export const run_window = 24;
const most_lines = 3;

export interface StateGraph extends GraphData {
  /** By the id of its node, or of the node that stands for its further moves. */
  states: Map<string, Seen>;
  /** How many moves of each state should be drawn. */
  shown: Map<Seen, number>;
}

export const state_id = ({ number }: Seen) => `s${number}`;
export const move_id = (from: Seen, move: Move, to: Seen) => `${from.number} ${to.number} ${move.label}`;

/** All of a small state, and of a large one what differs from the state `before` it. */
function state_node(seen: Seen, before: Snapshot, initial: Snapshot): GraphNode {
  const { variables, chart } = behaviour.value;
  const { values, active } = seen.snapshot;
  const leaves = active.flatMap((index) => (chart?.states[index]?.kind === "basic" ? chart.states[index].name : []));
  const all = values.map((value, index) => `${variables[index]?.name} = ${value}`);
  const own = all.filter((_, index) => !is_idle_bookkeeping(index, values[index]));
  const told = own.length <= most_lines ? own : all.filter((_, index) => values[index] !== before.values[index]);
  const lines =
    told.length > most_lines ? [...told.slice(0, most_lines - 1), `and ${told.length - most_lines + 1} more`] : told;
  return {
    id: state_id(seen),
    label: state_id(seen),
    tag: seen.snapshot.key === initial.key ? "initial" : undefined,
    details: leaves.length > 0 ? [leaves.join(", "), ...lines] : lines,
    tooltip: [...leaves, ...all].join("\n"),
  };
}

/** The run from step `first` on, the moves of the state with the key `open`, and those of all that were unfolded. */
export function state_graph(known: Exploration, run: Run, first: number, open: string | null): StateGraph {
  const states = new Map<string, Seen>();
  const edges = new Map<string, GraphEdge>();
  const sources = new Map<Seen, Seen>();
  const add_state = (seen: Seen) => states.set(state_id(seen), seen) && seen;
  const add_move = (from: Seen, move: Move, choice: number) => {
    const to = add_state(known.see(move.target, () => [...from.route, [move.label, choice]]));
    if (!sources.has(to)) sources.set(to, from);
    const id = move_id(from, move, to);
    edges.set(id, { id, source: state_id(from), target: state_id(to), label: move.label, place: move.place });
    return to;
  };

  let at = add_state(known.see(snapshot_at(run, first), () => run.route.slice(0, first)));
  sources.set(at, at);
  for (const [index, move] of run.steps.slice(first, first + run_window).entries()) {
    at = add_move(at, move, run.route[first + index]?.[1] ?? 0);
  }

  const shown = new Map<Seen, number>();
  for (const seen of states.values()) {
    const count = seen.wanted ?? (seen.snapshot.key === open ? page_size : 0);
    shown.set(seen, count);
    // Moves that change nothing come last, since they lead nowhere new.
    const moves = seen.successors?.moves ?? [];
    const stays = (move: Move) => Number(move.target.key === seen.snapshot.key);
    for (const move of [...moves].sort((a, b) => stays(a) - stays(b)).slice(0, count))
      add_move(seen, move, move.choice);
  }

  const nodes = [...states.values()].map((seen) => state_node(seen, (sources.get(seen) ?? seen).snapshot, run.initial));
  for (const [seen, count] of shown) {
    const { moves = [], more = 0 } = seen.successors ?? {};
    const hidden = moves.length + more - count;
    if (count === 0 || hidden <= 0) continue;
    const id = `more ${seen.number}`;
    nodes.push({
      id,
      tag: `${hidden.toLocaleString("en")} more`,
      class: "dashed",
      tooltip: "Double-click for more steps",
    });
    edges.set(`to ${id}`, { id: `to ${id}`, source: state_id(seen), target: id, class: "dashed" });
    states.set(id, seen);
  }
  return { nodes, edges: [...edges.values()], states, shown };
}
