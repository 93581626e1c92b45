import { useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";

import * as results from "../results";
import { backend } from "../shell/session";
import { type Tab, Workbench } from "../shell/Workbench";
import { scroll_to, set_line_marks } from "../source/marks";
import { ChartDiagram } from "./ChartDiagram";
import { behaviour, recent_moves } from "./run";
import { keep_simulating } from "./simulation";
import { Simulator } from "./Simulator";
import { StateDiagram } from "./StateDiagram";
import { Timeline } from "./Timeline";
import "./behaviour.css";

const stages: Tab[] = [
  { id: "diagram", title: "Diagram", View: ChartDiagram, applies: () => behaviour.value.chart !== null },
  { id: "states", title: "States", View: StateDiagram },
];
const simulator: Tab = { id: "simulation", title: backend.isLive ? "Simulation" : "Variables", View: Simulator };

/** Marks the rules and transitions that the last step took. */
function mark_source() {
  const { chart } = behaviour.value;
  const places = recent_moves.value
    .flatMap((move) => (chart ? move.transitions.map((index) => chart.transitions[index]?.place) : [move.place]))
    .filter((place) => !!place);
  set_line_marks(
    "run",
    places.map((place) => ({ place, tone: "accent", text: "Taken in the last step" })),
  );
  if (places[0]) scroll_to(places[0]);
  return () => set_line_marks("run", []);
}

export function BehaviourView() {
  useEffect(() => (backend.isLive ? keep_simulating() : undefined), []);
  useSignalEffect(mark_source);
  const panels = backend.isLive ? [simulator, ...results.panels] : [...results.panels, simulator];
  return <Workbench stages={[...stages, ...results.stages]} panels={panels} footer={<Timeline />} />;
}
