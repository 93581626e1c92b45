// A run as the lines of a sequence chart. Lifeline 0 is the environment, and the others are the model or its components.

import type { Behaviour, Move, Run } from "../api/behaviour";
import { snapshot_at } from "../behaviour/run";
import { step_name } from "../behaviour/wording";

/** Stands for the model as a whole, where it cannot be told which component is meant. */
export const frame = -1;

export interface Components {
  names: string[];
  /** For each state of the chart, its lifeline or `frame`. */
  lifeline_of: number[];
}

/** `step` steps of the run have been taken after it. */
export type Line = { step: number; changes?: string[] } & (
  | { kind: "input" | "output" | "internal" | "wrong"; from: number; to: number[]; label: string }
  | { kind: "time"; label: string }
  | { kind: "states"; entered: [lifeline: number, names: string][] }
);

const one_at_a_time = new Set(["basic", "final", "history", "exclusive", "sequence", "interrupt"]);

/** The operands of the outermost concurrent states. */
export function components_of({ chart }: Behaviour): Components {
  const states = chart?.states ?? [];
  const sizes = new Map<number | null, number>();
  for (const { parent } of states) sizes.set(parent, (sizes.get(parent) ?? 0) + 1);
  const components: Components = { names: [], lifeline_of: [] };
  const is_operand: boolean[] = [];
  for (const [index, { name, kind, parent }] of states.entries()) {
    const around = components.lifeline_of[parent ?? -1] ?? frame;
    is_operand[index] =
      parent !== null && (is_operand[parent] === true || !one_at_a_time.has(states[parent]?.kind ?? ""));
    const is_split = !one_at_a_time.has(kind) || (!is_operand[index] && sizes.get(index) === 1);
    const is_open = around === frame && (parent === null || sizes.get(parent) === 1 || is_operand[index]);
    if (around === frame && !is_open) return { names: [], lifeline_of: [] };
    components.lifeline_of.push(around !== frame ? around : is_split ? frame : components.names.push(name));
  }
  return components;
}

/** Without those that take no step in the run. */
export function taking_part({ names, lifeline_of }: Components, { chart }: Behaviour, { steps }: Run): Components {
  const sources = steps.flatMap((move) => move.transitions).map((index) => chart?.transitions[index]?.source ?? 0);
  const busy = new Set(sources.map((state) => lifeline_of[state]));
  const kept = names.flatMap((_, index) => (busy.has(index + 1) ? index + 1 : []));
  return {
    names: names.filter((_, index) => busy.has(index + 1)),
    lifeline_of: lifeline_of.map((lifeline) => kept.indexOf(lifeline) + 1 || frame),
  };
}

const event_name = (label: string) => /^[?!]?([\w.]*)/.exec(label)?.[1] ?? "";
const trigger_of = (text: string) => event_name(text.replace(/^on /, ""));
const sent_in = (text: string) => [...text.matchAll(/\b(?:send|raise) ([\w.]+)/g)].map(([, name]) => name);

/** With `components` null, the model has one lifeline. */
export function lines_of(model: Behaviour, run: Run, components: Components | null): Line[] {
  const { states = [], transitions = [] } = model.chart ?? {};
  const lifeline = (state: number) => (components ? (components.lifeline_of[state] ?? frame) : 1);
  const lines: Line[] = [];
  /** What has fired since the machine was last at rest. */
  let fired: { lifeline: number; text: string }[] = [];

  /** What the last step that was no output has fired. Its outputs follow it at once, unless they wait for rest. */
  let latest: typeof fired = [];

  const the_one = (among: typeof fired) => {
    const all = new Set(among.map((one) => one.lifeline));
    return all.size === 1 ? [...all][0] : undefined;
  };
  const sender_of = (name: string, among = fired) => the_one(among.filter(({ text }) => sent_in(text).includes(name)));

  function add_messages(move: Move, step: number) {
    const firing = move.transitions.flatMap((index) => {
      const transition = transitions[index];
      return transition ? { lifeline: lifeline(transition.source), text: transition.text } : [];
    });
    fired.push(...firing);
    const { label, direction } = move;
    if (direction !== "output") latest = firing;
    const senders = latest.length > 0 ? latest : fired;
    const whole = components ? frame : 1;
    const takers = firing.filter(({ text }) => direction === "input" && trigger_of(text) === event_name(label));
    if (direction === "input") {
      const to = (takers.length > 0 ? takers : firing).map((one) => one.lifeline);
      lines.push({ step, kind: "input", from: 0, to: to.length > 0 ? [...new Set(to)] : [whole], label });
    } else if (direction === "output") {
      lines.push({
        step,
        kind: "output",
        from: sender_of(event_name(label), senders) ?? the_one(senders) ?? whole,
        to: [0],
        label,
      });
    } else if (!model.chart) {
      lines.push({ step, kind: "internal", from: whole, to: [whole], label });
    }
    for (const { lifeline: to, text } of firing.filter((one) => !takers.includes(one))) {
      const from = sender_of(trigger_of(text));
      const cause = text.replace(/^on | ?(\{|\bpriority\b).*/g, "") || "step";
      if (from !== undefined) lines.push({ step, kind: "internal", from, to: [to], label: trigger_of(text) });
      else if (direction !== "input") lines.push({ step, kind: "internal", from: to, to: [to], label: cause });
    }
  }

  function add_states(step: number) {
    const before = new Set(step > 0 ? snapshot_at(run, step - 1).active : []);
    const entered = new Map<number, string[]>();
    for (const index of snapshot_at(run, step).active) {
      const { kind = "", name = "" } = states[index] ?? {};
      const own = components?.names[lifeline(index) - 1];
      if (before.has(index) || !["basic", "final"].includes(kind) || name === own || lifeline(index) === frame)
        continue;
      const short = own !== undefined && name.startsWith(`${own}.`) ? name.slice(own.length + 1) : name;
      entered.set(lifeline(index), [...(entered.get(lifeline(index)) ?? []), short]);
    }
    if (entered.size === 0) return;
    lines.push({ step, kind: "states", entered: [...entered].map(([at, names]) => [at, names.join(", ")]) });
  }

  add_states(0);
  let ticks = 0;
  for (const [index, move] of run.steps.entries()) {
    const before = snapshot_at(run, index);
    if (before.is_stable && move.direction !== "output") fired = [];
    ticks = move.direction !== "time" ? 0 : index === run.loop ? 1 : ticks + 1;
    if (ticks > 1) lines.pop();
    const first = lines.length;
    if (ticks > 0) {
      lines.push({ step: index + 1, kind: "time", label: step_name(move, ticks) });
      continue;
    }
    add_messages(move, index + 1);
    add_states(index + 1);
    // A loop in which nothing fires must still show.
    if (lines.length === first && index === run.loop) {
      lines.push({
        step: index + 1,
        kind: "internal",
        from: components ? frame : 1,
        to: [components ? frame : 1],
        label: move.label,
      });
    }
    const changes = move.target.values.flatMap((value, at) =>
      value === before.values[at] ? [] : `${model.variables[at]?.name} = ${value}`,
    );
    const line = lines[first] ?? lines.at(-1);
    if (line) line.changes = [...(line.changes ?? []), ...changes];
  }
  return lines;
}
