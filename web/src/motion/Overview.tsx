import { useSignal } from "@preact/signals";

import type { Overview as Answer } from "../api/motion";
import { Badge, Diagnostics, Notice, Spinner, useAnswer } from "../ui";
import { Plot } from "./Plot";
import { checks, model, report } from "./state";

/** So many targets start unfolded. */
const most_unfolded = 6;

export const counted = (count: number, word: string) => `${count} ${word}${count === 1 ? "" : "s"}`;

/** Plots in which each limit on a target is active, and each of its violations is marked. */
export function TargetPlots({ target }: { target: number }) {
  const asked = useAnswer<Answer>("overview", report ? null : { target, is_checked: checks.value !== undefined });
  const answer = report?.overview ?? asked.answer;
  if (asked.errors) return <Diagnostics diagnostics={asked.errors} />;
  if (!answer) return <Spinner>Plotting</Spinner>;
  const plots = answer.plots.filter((plot) => plot.target === target);
  if (plots.length === 0 && answer.stopped) {
    return <Notice tone="warning">Plots are missing: stopped {answer.stopped}.</Notice>;
  }
  if (plots.length === 0) return <p class="muted">No limit on it changes with a reading.</p>;
  return (
    <div class="plots">
      {plots.map((plot, index) => (
        <Plot key={index} plot={plot} />
      ))}
    </div>
  );
}

function Target({ number, starts_open }: { number: number; starts_open: boolean }) {
  const is_open = useSignal(starts_open);
  const { name, limits = [] } = model.value.targets[number] ?? {};
  const faults = checks.value?.violations.filter(({ targets }) => targets.includes(number)).length ?? 0;
  return (
    <details open={is_open.value} onToggle={(event) => (is_open.value = event.currentTarget.open)}>
      <summary>
        <b>{name}</b> <span class="muted">{counted(limits.length, "limit")}</span>{" "}
        {faults > 0 && <Badge tone="fail">{counted(faults, "violation")}</Badge>}
      </summary>
      {is_open.value && <TargetPlots target={number} />}
    </details>
  );
}

export function Overview() {
  const limited = [...model.value.targets.entries()].filter(([, { limits }]) => limits.length > 0);
  return (
    <div class="motion overview">
      <p class="muted">
        Each curve is the limit in force as the reading falls, in the colour of the restriction that gives it. Where
        there is no curve there is no limit, and shading is out of range. Readings that are not named are far off, or at
        the top of their range.
      </p>
      {limited.map(([number, { name }], index) => (
        <Target key={name} number={number} starts_open={index < most_unfolded} />
      ))}
    </div>
  );
}
