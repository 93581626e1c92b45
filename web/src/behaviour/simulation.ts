// Keeps the run on show in step with the server, the address and the model's file.

import { batch, computed, effect, signal, untracked } from "@preact/signals";

import type { Route, Run, SimulateRequest, Simulation } from "../api/behaviour";
import type { Diagnostic } from "../api/common";
import { from_address, keep_in_address } from "../shell/address";
import { ask, description, revision, semantics } from "../shell/session";
import { diagnostics_of } from "../ui";
import { is_micro, play, run, run_title, step } from "./run";

const latest = signal<{ shown: Run; loaded: unknown; answer: Simulation } | null>(null);

/** The run on show, with keys that the server knows. Null while that is asked for. */
export const live_run = computed(() => {
  const { shown, loaded, answer = null } = latest.value ?? {};
  return shown === run.value && loaded === description.value ? answer : null;
});
export const problems = signal<Diagnostic[]>([]);
export const is_simulating = signal(false);

let asking = new AbortController();

/** A later request replaces this one. `show` returns the run that the answer stands for. */
async function simulate(request: SimulateRequest, show: (answer: Simulation) => Run) {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  const loaded = description.peek();
  is_simulating.value = true;
  try {
    const answer = await ask<Simulation>("simulate", request, { signal });
    if (signal.aborted) return;
    batch(() => {
      latest.value = { shown: show(answer), loaded, answer };
      problems.value = answer.diagnostics;
    });
  } catch (error) {
    if (signal.aborted) return;
    problems.value = diagnostics_of(error);
  }
  is_simulating.value = false;
}

function start(request: SimulateRequest, title: string | null = null, at?: number) {
  return simulate(request, (answer) => {
    play(answer, title, at);
    return answer;
  });
}

const route_so_far = () => run.peek()?.route.slice(0, step.peek()) ?? [];

export const follow = (route: Route) => start({ route });
export const restart = () => start({ route: [], settle: !is_micro.peek() });
export const load_trace = (name: string, trace: string) => start({ trace }, name);

/** These go on from the step that is looked at, and drop the steps after it. */
export const take = (label: string, choice: number) =>
  start({ route: [...route_so_far(), [label, choice]], settle: !is_micro.peek() });
export const wait = (milliseconds: number) =>
  start({ route: route_so_far(), take: `elapse(${milliseconds})`, settle: !is_micro.peek() });

/** In the address a step is its label, or its label and its choice if that is not the first. Null if it is damaged. */
function route_in(text: string): Route | null {
  try {
    const route = (JSON.parse(text) as unknown[]).map((one) => (typeof one === "string" ? [one, 0] : one)) as Route;
    return route.every(([label, choice]) => typeof label === "string" && Number.isInteger(choice)) ? route : null;
  } catch {
    return null;
  }
}

async function restore() {
  const route = route_in(from_address("run") ?? "[]");
  const at = Number.parseInt(from_address("step") ?? "");
  if (route?.length) return start({ route }, null, Number.isNaN(at) ? undefined : at);
  await restart();
  if (route) return;
  const message = "the run in the address cannot be read";
  problems.value = [{ severity: "warning", message, hint: "the address may have been cut short", place: null }];
}

function write_address() {
  const [shown, at] = [run.value, step.value];
  if (!shown) return;
  // Browsers limit how often an address may change.
  const timer = setTimeout(() => {
    const steps = shown.route.map(([label, choice]) => (choice > 0 ? [label, choice] : label));
    keep_in_address("run", steps.length > 0 ? JSON.stringify(steps) : null);
    keep_in_address("step", at < steps.length ? `${at}` : null);
  }, 100);
  return () => clearTimeout(timer);
}

/** Until the function that it returns is called. */
export function keep_simulating(): () => void {
  const version = () => JSON.stringify([revision, semantics.peek()]);
  let played: { shown: Run | null; version: string } | undefined;

  function catch_up(shown: Run | null) {
    if (!shown) return restore();
    // A run that a check has found keeps its title and its loop only for the model in which it was found.
    if (played?.version === version() && run_title.peek() !== null)
      return simulate({ route: shown.route }, () => shown);
    if (shown.steps.length === 0) return restart();
    return start({ route: shown.route }, null, step.peek());
  }

  const stop_following = effect(() => {
    const shown = run.value;
    if (played?.shown !== shown) played = { shown, version: version() };
    if (description.value && !live_run.value) untracked(() => void catch_up(shown));
  });
  const stop_writing = effect(write_address);
  return () => {
    stop_following();
    stop_writing();
  };
}
