import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";

import type { Run } from "../api/behaviour";
import { Graph, type Highlights } from "../graph/Graph";
import { graph_state } from "../graph/GraphState";
import { backend } from "../shell/session";
import { Button, diagnostics_of, Empty, Spinner } from "../ui";
import { Exploration } from "./Exploration";
import { behaviour, file_stem, overlay, previous_stop, run, snapshot_at, step } from "./run";
import { follow, live_run, problems } from "./simulation";
import { move_id, page_size, run_window, state_graph, state_id } from "./state_graph";

/** It outlives the diagram, which is gone while the file has errors. */
let kept: { loaded: unknown; known: Exploration } | undefined;

const report = (error: unknown) => (problems.value = diagnostics_of(error));

function Unfolding({ known, shown, at }: { known: Exploration; shown: Run; at: number }) {
  const name = `${file_stem.value}-states`;
  const half = run_window / 2;
  const first = Math.max(Math.min(Math.floor((at - half / 2) / half) * half, shown.steps.length - run_window), 0);
  const open = backend.isLive ? snapshot_at(shown, shown.steps.length).key : null;
  const graph = useMemo(() => state_graph(known, shown, first, open), [known, known.version.value, shown, first]);
  useEffect(() => graph.shown.forEach((count, seen) => void known.fetch(seen, count).catch(report)), [graph]);

  const highlights: Highlights = {};
  const classes = overlay.value?.labels ?? {};
  for (const { id, label = "" } of graph.edges) if (Object.hasOwn(classes, label)) highlights[id] = classes[label];
  for (const [seen, count] of graph.shown) if (count === 0 && backend.isLive) highlights[state_id(seen)] = "dashed";
  const seen_at = (steps: number) => known.states.get(snapshot_at(shown, steps).key);
  for (const [index, move] of shown.steps.slice(previous_stop.value, at).entries()) {
    const [from, to] = [seen_at(previous_stop.value + index), seen_at(previous_stop.value + index + 1)];
    if (from && to) highlights[move_id(from, move, to)] = "taken";
  }
  const present = seen_at(at);
  if (present) highlights[state_id(present)] = "active";

  function unfold(id: string) {
    const seen = graph.states.get(id);
    if (!seen || !backend.isLive) return;
    const count = graph.shown.get(seen) ?? 0;
    known.unfold(seen, count === 0 || id !== state_id(seen) ? count + Math.max(count, page_size) : 0);
  }

  const selected = graph.states.get(graph_state(name).selected.value ?? "");
  return (
    <Graph
      name={name}
      graph={graph}
      highlights={highlights}
      focus={present ? [state_id(present)] : []}
      least_scale={0.75}
      onActivate={unfold}
    >
      {backend.isLive && !selected && <span class="muted">Double-click a state to unfold it</span>}
      {backend.isLive && selected && (
        <>
          <Button look="quiet" onClick={() => unfold(state_id(selected))}>
            {graph.shown.get(selected) ? "Fold" : "Unfold"} {state_id(selected)}
          </Button>
          <Button look="quiet" onClick={() => void follow(selected.route)}>
            Run to {state_id(selected)}
          </Button>
        </>
      )}
    </Graph>
  );
}

/** The states of the run, and as many around them as the user unfolds. */
export function StateDiagram() {
  const loaded = behaviour.value;
  const ready = useSignal((kept ??= { loaded, known: new Exploration() }));
  useEffect(() => {
    if (ready.value.loaded === loaded) return;
    const adopt = (known: Exploration) => behaviour.peek() === loaded && (ready.value = kept = { loaded, known });
    ready.value.known.carried_over().then(adopt, report);
  }, [loaded]);

  // Until the server has caught up, the last picture stays.
  const last = useRef<Parameters<typeof Unfolding>[0]>();
  const shown = backend.isLive ? live_run.value : run.value;
  if (shown && ready.value.loaded === loaded) last.current = { known: ready.value.known, shown, at: step.value };
  if (last.current) return <Unfolding {...last.current} />;
  if (backend.isLive && problems.value.length === 0) return <Spinner fills>Starting</Spinner>;
  return <Empty title="No run is on show">The states of a run appear here.</Empty>;
}
