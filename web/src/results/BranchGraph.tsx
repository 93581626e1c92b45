import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";

import type { Branches, Check, CheckRequest, PropertyResult } from "../api/results";
import { file_stem } from "../behaviour/run";
import { Graph, type GraphData } from "../graph/Graph";
import { ask, backend, semantics } from "../shell/session";
import { Button, Empty } from "../ui";
import { typed_property } from "./checks";
import { opened, opened_result } from "./opened";
import { TaskStatus } from "./parts";
import { Task } from "./Task";
import { counted, sentence } from "./wording";

const searched_for = signal<PropertyResult | null>(null);

const search = new Task(
  () => {
    const result = opened_result.value;
    if (!result || result !== searched_for.value) return null;
    const property = opened.value?.is_typed ? (typed_property.value ?? "") : undefined;
    return { semantics: semantics.value, ...({ property, only: [result.number], whole: true } satisfies CheckRequest) };
  },
  (request, asking) => ask<Check>("check", request, asking),
);

/** Steps between the same two states are drawn as one. */
function graph_of({ steps }: Branches): GraphData {
  const labels = new Map<string, string[]>();
  for (const [source, label, target] of steps) {
    labels.set(`s${source} s${target}`, [...(labels.get(`s${source} s${target}`) ?? []), label]);
  }
  const states = new Set([0, ...steps.map(([, , target]) => target)]);
  return {
    nodes: [...states].map((state) => ({
      id: `s${state}`,
      label: `s${state}`,
      ...(state === 0 && { tag: "initial", class: "accent" }),
    })),
    edges: [...labels].map(([id, all]) => {
      const [source = "", target = ""] = id.split(" ");
      const label = all.length > 3 ? [...all.slice(0, 2), `and ${all.length - 2} more`] : all;
      return { id, source, target, label: label.join("\n"), tooltip: all.join("\n") };
    }),
  };
}

/** The evidence for the open property, if that is no single path. */
export function BranchGraph() {
  const result = opened_result.value;
  const { answer, status } = search.now.value ?? {};
  const branches = result?.branches ?? answer?.results[0]?.branches;
  const graph = useMemo(() => branches && graph_of(branches), [branches]);
  if (!result) return null;
  if (!branches || !graph) {
    return (
      <Empty title="No single path explains this verdict">
        <p>The states that do are only found by an explicit search of the whole model.</p>
        {!backend.isLive && <code>lockstep check --engine explicit --no-slice</code>}
        {backend.isLive && !status && <Button onClick={() => (searched_for.value = result)}>Search it</Button>}
        <TaskStatus task={search} doing="Searching" />
        {answer && sentence(answer.extent)}
      </Empty>
    );
  }
  const { states, transitions, steps } = branches;
  return (
    <>
      <p class="caption-bar">
        {counted(states, "state")} and {counted(transitions, "transition")} together show why <b>{result.name}</b>{" "}
        {result.holds ? "holds" : "does not hold"}.
        {steps.length < transitions && ` The first ${steps.length} are drawn; check --save-graph writes them all.`}
      </p>
      <Graph name={`${file_stem.value}-evidence-${result.number}`} graph={graph} />
    </>
  );
}
