// Where the sliders stand, and what the interpreter makes of it.

import { batch, computed, effect, signal } from "@preact/signals";

import type { Diagnostic } from "../api/common";
import type { Checks, MotionDescription, MotionReport, Readings, Sensor, Situation, Witness } from "../api/motion";
import { from_address, keep_in_address } from "../shell/address";
import { ask, description, saved } from "../shell/session";
import { reveal } from "../source/marks";
import { diagnostics_of } from "../ui";
import { Batch } from "../ui/Batch";

export const model = computed(() => description.value as MotionDescription);
export const report = saved?.description.kind === "motion" ? (saved.report as MotionReport) : undefined;

export const checking = new Batch<Checks>("check", report && [report.checks]);
export const checks = computed(() => checking.answers.value[0]);

type Setting = Pick<Situation, "is_far" | "readings" | "active">;
const start: Setting = { is_far: false, readings: {}, active: [] };

function setting_in_address(): Setting {
  try {
    const { is_far, readings, active } = { ...start, ...(JSON.parse(from_address("readings") ?? "{}") as object) };
    return { is_far: is_far === true, readings: { ...readings }, active: [...active] };
  } catch {
    return start;
  }
}

/** Its readings run ahead of the situation while a slider moves. */
export const setting = signal(saved ? start : setting_in_address());
const answered = signal<{ of: MotionDescription; situation: Situation; witness?: Witness } | null>(null);
const current = computed(() => (answered.value?.of === model.value ? answered.value : null));
export const situation = computed(() => current.value?.situation ?? model.value.start);
/** The one that was last chosen. Its blame stays while the sliders move on from it. */
export const witness = computed(() => current.value?.witness);
export const refusal = signal<Diagnostic[]>([]);

const target_name = signal(from_address("target"));
export const target = computed(() => {
  const { targets } = model.value;
  const named = targets.findIndex(({ name }) => name === target_name.value);
  return named >= 0 ? named : targets.findIndex(({ limits }) => limits.length > 0);
});
export const choose_target = (number: number) => (target_name.value = model.peek().targets[number]?.name ?? null);

effect(() => keep_in_address("target", target_name.value));
effect(() => {
  const { is_far, readings, active } = setting.value;
  const is_start = !is_far && Object.keys(readings).length === 0;
  if (!saved) keep_in_address("readings", is_start ? null : JSON.stringify({ is_far, readings, active }));
});

export const reading_of = (sensor: Sensor, { is_far, readings }: Setting = setting.value) =>
  readings[sensor.name] ?? (is_far ? sensor.far : sensor.start);

export function number_of(exact: string): number {
  const [above = NaN, below = 1] = exact.split("/").map(Number);
  return above / below;
}

export const short = (value: number) => `${Number(value.toPrecision(5))}`;

let waiting: Readings[] = [];
let asking: AbortController | undefined;

/** Each position of a slider is a step, since hysteresis remembers them all. Those that pile up are sent together. */
async function take_steps() {
  const own = (asking = new AbortController());
  const { signal } = own;
  const of = model.peek();
  while (waiting.length > 0) {
    const { is_far, active } = setting.peek();
    try {
      const next = await ask<Situation>("step", { is_far, active, steps: waiting.splice(0) }, { signal });
      if (signal.aborted) return;
      batch(() => {
        answered.value = { of, situation: next, witness: witness.peek() };
        setting.value = { ...setting.peek(), active: next.active };
        refusal.value = [];
      });
    } catch (error) {
      if (signal.aborted) return;
      refusal.value = diagnostics_of(error);
      if (waiting.length === 0) setting.value = situation.peek();
    }
  }
  asking = undefined;
}

function forget_steps() {
  asking?.abort();
  [asking, waiting] = [undefined, []];
}

export function set_readings(changes: Readings) {
  const readings = { ...setting.peek().readings, ...changes };
  setting.value = { ...setting.peek(), readings };
  waiting.push(readings);
  if (!asking) void take_steps();
}

/** After a load, the sensors that are still there keep their readings. */
export function resume() {
  forget_steps();
  if (saved) return;
  const names = new Set(model.peek().sensors.map(({ name }) => name));
  const kept = Object.entries(setting.peek().readings).filter(([name]) => names.has(name));
  setting.value = { ...setting.peek(), readings: {} };
  set_readings(Object.fromEntries(kept));
}

export function show(shown: Situation, of?: Witness) {
  forget_steps();
  batch(() => {
    answered.value = { of: model.peek(), situation: shown, witness: of };
    setting.value = shown;
    refusal.value = [];
  });
}

export function show_witness(shown: Witness) {
  show(shown.steps.at(-1) ?? model.peek().start, shown);
  choose_target(shown.target);
}

export function show_violation(number: number) {
  const violation = checks.peek()?.violations[number];
  if (!violation) return;
  show_witness(violation.witness);
  reveal(violation.diagnostic.place);
}
