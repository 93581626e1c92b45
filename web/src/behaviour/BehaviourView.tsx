import * as results from "../results";
import { type Tab, Workbench } from "../shell/Workbench";
import { ChartDiagram } from "./ChartDiagram";
import { behaviour } from "./run";

function Diagram() {
  const { chart } = behaviour.value;
  return chart && <ChartDiagram chart={chart} />;
}

const diagram: Tab = { id: "diagram", title: "Diagram", View: Diagram };

export function BehaviourView() {
  return <Workbench stages={[diagram, ...results.stages]} panels={results.panels} />;
}
