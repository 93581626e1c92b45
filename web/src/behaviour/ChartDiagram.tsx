import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";

import { Graph, type Highlights } from "../graph/Graph";
import { chart_graph } from "./chart_graph";
import { behaviour, earlier_snapshot, file_stem, overlay, recent_moves, snapshot, step } from "./run";

const shows_actions = signal(false);

export function ChartDiagram() {
  const graph = useMemo(
    () => chart_graph(behaviour.value, shows_actions.value),
    [behaviour.value, shows_actions.value],
  );
  const highlights: Highlights = {};
  const mark = (id: string | undefined, name: string) => id && (highlights[id] = `${highlights[id] ?? ""} ${name}`);
  const mark_transition = (index: number, name: string) => graph.transition_ids[index]?.forEach((id) => mark(id, name));

  const active = snapshot.value?.active ?? [];
  for (const [index, name] of Object.entries(overlay.value?.states ?? {})) mark(graph.state_ids[Number(index)], name);
  for (const [index, name] of Object.entries(overlay.value?.transitions ?? {})) mark_transition(Number(index), name);
  for (const index of active) mark(graph.state_ids[index], "active");
  for (const index of recent_moves.value.flatMap((move) => move.transitions)) mark_transition(index, "taken");

  const before = new Set(step.value > 0 ? earlier_snapshot.value?.active : []);
  const entered = active.filter((index) => !before.has(index)).reverse();
  return (
    <Graph
      name={file_stem.value}
      graph={graph}
      highlights={highlights}
      focus={entered.flatMap((index) => graph.state_ids[index] ?? [])}
    >
      <label>
        <input
          type="checkbox"
          checked={shows_actions.value}
          onChange={() => (shows_actions.value = !shows_actions.value)}
        />
        Actions
      </label>
    </Graph>
  );
}
