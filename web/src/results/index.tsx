import { behaviour } from "../behaviour/run";
import { backend } from "../shell/session";
import type { Tab } from "../shell/Workbench";
import { Section } from "../ui";
import { BothSides } from "./BothSides";
import { BranchGraph } from "./BranchGraph";
import { SavedComparison } from "./Difference";
import { comparison } from "./menu";
import { opened_result } from "./opened";
import { VerdictBadge } from "./parts";
import { Properties } from "./Properties";
import { saved_report, why_stopped } from "./saved";
import { Semantics } from "./Semantics";
import { SequenceChart } from "./SequenceChart";
import { TestResults } from "./TestResults";
import "./results.css";

function Stopped() {
  return (
    <Section title="Verdict" actions={<VerdictBadge verdict="inconclusive" />}>
      <p>The command was stopped {why_stopped}, before it had a result.</p>
    </Section>
  );
}

export const stages: Tab[] = [
  { id: "sequence", title: "Sequence", View: SequenceChart },
  { id: "branches", title: "Evidence", View: BranchGraph, applies: () => opened_result.value?.is_branching ?? false },
  { id: "sides", title: "Both sides", View: BothSides, applies: () => comparison.value !== null },
];

export const panels: Tab[] = [
  { id: "stopped", title: "Result", View: Stopped, applies: () => why_stopped !== undefined },
  { id: "properties", title: "Properties", View: Properties, applies: () => backend.isLive || !!saved_report("check") },
  { id: "semantics", title: "Semantics", View: Semantics, applies: () => backend.isLive && !!behaviour.value.chart },
  { id: "comparison", title: "Comparison", View: SavedComparison, applies: () => !!saved_report("compare") },
  { id: "tests", title: "Tests", View: TestResults, applies: () => backend.isLive || !!saved_report("test") },
];
