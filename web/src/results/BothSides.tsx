import { useMemo } from "preact/hooks";

import type { Behaviour, Move, Run } from "../api/behaviour";
import type { Side } from "../api/results";
import { chart_graph } from "../behaviour/chart_graph";
import { snapshot_at, step } from "../behaviour/run";
import { Graph, type GraphData, type Highlights } from "../graph/Graph";
import { Badge, Empty } from "../ui";
import { comparison } from "./menu";
import { showing } from "./playing";

/** So many steps of a run are drawn at a time, where there is no chart. */
const most_steps = 12;

const is_seen = (move: Move) => move.direction !== "internal";

/** The side that plays is at its step. The other has then taken as many inputs and outputs, and all that follows them. */
function position_in(own: Run): number {
  const lead = showing.value?.evidence.run;
  const plays = comparison.value?.sides.some(({ evidence }) => evidence?.run === lead);
  if (!lead || !plays || step.value === lead.steps.length) return own.steps.length;
  if (lead === own || step.value === 0) return step.value;
  const seen = lead.steps.slice(0, step.value).filter(is_seen).length;
  return own.steps.flatMap((move, index) => (is_seen(move) ? index : []))[seen] ?? own.steps.length;
}

function path_graph({ variables }: Side["description"], run: Run, first: number): GraphData {
  const steps = run.steps.slice(first, first + most_steps + 1).map((move, index) => ({ move, to: first + index + 1 }));
  const changes = (at: number) =>
    snapshot_at(run, at).values.flatMap((value, index) =>
      value === snapshot_at(run, at - 1).values[index] ? [] : `${variables[index]?.name} = ${value}`,
    );
  return {
    nodes: [first, ...steps.map(({ to }) => to)].map((at) => ({
      id: `state ${at}`,
      label: at === 0 ? "start" : `after step ${at}`,
      details: changes(at).slice(0, 4),
      tooltip: changes(at).join("\n"),
    })),
    edges: steps.map(({ move, to }) => ({
      id: `step ${to}`,
      source: `state ${to - 1}`,
      target: `state ${to}`,
      label: move.label,
      place: move.place,
    })),
  };
}

function SideGraph({ side, name }: { side: Side; name: string }) {
  const model = side.description;
  const run = side.evidence?.run;
  const at = run ? position_in(run) : 0;
  const first = Math.floor(Math.max(at - 1, 0) / most_steps) * most_steps;
  const chart = useMemo(() => model.chart && chart_graph(model as Behaviour, false), [model]);
  const path = useMemo(() => run && path_graph(model, run, first), [model, run, first]);
  if (!chart) {
    const highlights = { [`state ${at}`]: "active", [`step ${at}`]: "taken" };
    return path ? (
      <Graph name={name} graph={path} highlights={highlights} focus={[`state ${at}`]} direction="DOWN" />
    ) : (
      <Empty title="No run to show">This model has no chart, and no single run tells the two apart.</Empty>
    );
  }
  const highlights: Highlights = {};
  const since = run?.steps.slice(0, at).findLastIndex((move) => move.direction === "input") ?? 0;
  const active = (run ? snapshot_at(run, at).active : []).flatMap((index) => chart.state_ids[index] ?? []);
  for (const id of active) highlights[id] = "active";
  for (const index of run?.steps.slice(Math.max(since, 0), at).flatMap((move) => move.transitions) ?? []) {
    for (const id of chart.transition_ids[index] ?? []) highlights[id] = "taken";
  }
  return <Graph name={name} graph={chart} highlights={highlights} focus={active.reverse()} />;
}

function values_of({ evidence, description }: Side): Map<string, string | undefined> {
  const values = evidence ? snapshot_at(evidence.run, position_in(evidence.run)).values : [];
  return new Map(values.map((value, index) => [description.variables[index]?.name ?? "", value]));
}

/** The two models of a comparison, at the same point of the run that tells them apart. */
export function BothSides() {
  const sides = comparison.value?.sides ?? [];
  const values = sides.map(values_of);
  return (
    <div class="sides">
      {sides.map((side, index) => (
        <section key={index} aria-label={side.name}>
          <div class="caption-bar row">
            <b class="name" title={side.name}>
              {side.name}
            </b>
            {[...(values[index] ?? [])]
              .filter(([name, value]) => (values[1 - index]?.get(name) ?? value) !== value)
              .slice(0, 3)
              .map(([name, value]) => (
                <Badge key={name} tone="warning" title="This differs on the other side">
                  {name} = {value}
                </Badge>
              ))}
          </div>
          <SideGraph side={side} name={index === 0 ? "left" : "right"} />
        </section>
      ))}
    </div>
  );
}
