// The result of a test, and how it colours the diagram and the source.

import { computed, effect, signal } from "@preact/signals";

import { Refusal } from "../api/common";
import type { Tests } from "../api/results";
import { behaviour, type Overlay, overlay } from "../behaviour/run";
import { ask, saved, semantics } from "../shell/session";
import { panel } from "../shell/Workbench";
import { set_line_marks } from "../source/marks";
import { saved_report } from "./saved";
import { Task } from "./Task";

/** What fits into a request. */
const most_bytes = 6 << 20;

export const test_file = signal<{ file: File; number: number } | null>(null);
export const shows_coverage = signal(true);

/** Windows saves what a command prints as UTF-16. */
async function text_of(file: File): Promise<string> {
  if (file.size > most_bytes)
    throw new Refusal("this file has more than 6 MiB; `lockstep test --html` has no such limit");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

function request_for(text: string): object {
  if (!text.trimStart().startsWith("{")) return { suite: text };
  try {
    return { result: JSON.parse(text) as unknown };
  } catch (error) {
    throw new Refusal(`this is not the whole of what \`lockstep test --json\` printed: ${(error as Error).message}`);
  }
}

/** A browser refuses to read a file again once it has been saved. */
const texts = new WeakMap<File, Promise<string>>();

export const tracing = new Task(
  () => test_file.value && { ...test_file.value, semantics: semantics.value },
  async ({ file }, asking) => {
    const text = texts.get(file) ?? text_of(file);
    texts.set(file, text);
    return ask<Tests>("tests", request_for(await text), asking);
  },
);

export const tests = computed(() => saved_report<Tests>("test") ?? tracing.now.value?.answer ?? null);

/** The transitions that the model takes in the turn to which a program gave a wrong answer. */
const blamed = computed(() => {
  const turns = (tests.value?.failures ?? [])
    .filter(({ is_foreign }) => !is_foreign)
    .map(({ evidence: { run } }) => {
      const last = run.steps.findLastIndex(({ direction }) => direction === "input" || direction === "time");
      return run.steps.slice(Math.max(last, 0));
    });
  return turns.flat();
});

function overlay_of({ coverage, untested_labels }: Tests): Overlay {
  const all: Required<Overlay> = { states: {}, transitions: {}, labels: {} };
  if (coverage) {
    const gap = coverage.is_whole ? "warning dashed" : "faded";
    for (const index of behaviour.value.chart?.states.keys() ?? []) all.states[index] = "faded";
    for (const index of coverage.states) all.states[index] = "pass";
    for (const [index, { is_taken }] of coverage.rules.entries()) all.transitions[index] = is_taken ? "pass" : gap;
    const partly = new Set(untested_labels);
    all.labels = Object.fromEntries([
      ...coverage.other_labels.map((label) => [label, gap] as const),
      ...coverage.labels.map((label) => [label, partly.has(label) ? "pass dashed" : "pass"] as const),
    ]);
  }
  for (const index of blamed.value.flatMap((move) => move.transitions)) all.transitions[index] = "fail";
  return all;
}

/** The colours are only on while the panel that explains them is. */
const painted = computed(() => {
  const is_open = panel.value === "tests" || (saved !== null && panel.value === null);
  return is_open && shows_coverage.value && behaviour.value ? tests.value : null;
});

effect(() => {
  const shown = painted.value;
  overlay.value = shown && overlay_of(shown);
  const gaps = (shown?.coverage?.is_whole ? shown.coverage.rules : []).flatMap(({ place, is_taken, name }) =>
    place && !is_taken ? { place, tone: "warning" as const, text: `Not covered: ${name}` } : [],
  );
  const faults = (shown ? blamed.value : []).flatMap(({ place }) =>
    place ? { place, tone: "fail" as const, text: "The program gave a wrong answer here" } : [],
  );
  set_line_marks("coverage", [...faults, ...gaps]);
});
