import { untracked, useSignalEffect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

import { type Tab, Workbench } from "../shell/Workbench";
import { type LineMark, picked, set_line_marks } from "../source/marks";
import { Checks, start_checks } from "./Checks";
import { Limits } from "./Limits";
import { Overview } from "./Overview";
import { checking, checks, choose_target, model, report, resume, show_violation } from "./state";
import { situation, target, witness } from "./state";
import "../ui/cards.css";
import "./motion.css";

const stages: Tab[] = [
  { id: "limits", title: "Limits", View: Limits },
  { id: "plots", title: "All plots", View: Overview },
];
const panels: Tab[] = [{ id: "checks", title: "Checks", View: Checks }];

/** A later one hides an earlier one on its line. */
function source_marks(): LineMark[] {
  const { restrictions, limits } = model.value;
  const active = new Set(situation.value.active);
  const { violations = [], properties = [], idle = [] } = checks.value ?? {};
  const blame = witness.value;
  const blamed = [
    ...(blame?.restrictions.map((number) => restrictions[number]) ?? []),
    ...(blame?.limits.map((number) => limits[number]) ?? []),
  ];
  const all = [
    ...idle.map(({ place, message }) => ({ place, tone: "warning", text: message })),
    ...restrictions
      .filter(({ name }) => active.has(name))
      .map(({ place }) => ({ place, tone: "accent", text: "Active" })),
    ...properties.map(({ place, verdict }) => ({ place, tone: verdict, text: verdict })),
    ...(blame ? [] : violations).map(({ diagnostic: { place, message } }) => ({ place, tone: "fail", text: message })),
    ...blamed.map((one) => ({ place: one?.place, tone: "fail", text: "To blame" })),
  ];
  return all.filter((mark) => mark.place) as LineMark[];
}

/** A click on a limit in the source chooses a target that it limits. */
function follow_source(file: number, line: number) {
  const { limits, targets } = model.value;
  const limit = limits.findIndex(({ place }) => place?.file === file && place.line <= line && line <= place.end_line);
  if (limit < 0 || targets[target.value]?.limits.includes(limit)) return;
  choose_target(targets.findIndex((one) => one.limits.includes(limit)));
}

export function MotionView() {
  useLayoutEffect(() => {
    resume();
    start_checks();
    if (report) show_violation(0);
    return () => {
      checking.cancel();
      set_line_marks("motion", []);
    };
  }, [model.value]);
  useSignalEffect(() => set_line_marks("motion", source_marks()));
  useSignalEffect(() => {
    const point = picked.value;
    if (point) untracked(() => follow_source(point.file, point.line));
  });
  return <Workbench stages={stages} panels={panels} />;
}
