// Metro's menu: the choice of a semantics, and what it changes.

import { batch, computed, signal } from "@preact/signals";

import type { Diagnostic } from "../api/common";
import type { Comparison, Menu, Parameters } from "../api/results";
import { behaviour } from "../behaviour/run";
import { ask, semantics } from "../shell/session";
import { diagnostics_of } from "../ui";
import { saved_report } from "./saved";
import { Task } from "./Task";

export const wants_menu = signal(false);

const request = (text: string | null) => (wants_menu.value && behaviour.value?.chart ? { semantics: text } : null);

export const own_menu = new Task(
  () => request(null),
  (input, asking) => ask<Menu>("menu", input, asking),
);
export const chosen_menu = new Task(
  () => request(semantics.value),
  (input, asking) => ask<Menu>("menu", input, asking),
);
export const difference = new Task(
  () => (semantics.value === null ? null : request(semantics.value)),
  (input, asking) => ask<Comparison>("difference", input, asking),
);

export const comparison = computed(() => saved_report<Comparison>("compare") ?? difference.now.value?.answer ?? null);

/** The user's last choice. It stays in the menu if it is refused, since a second change may give it a meaning. */
export const attempt = signal<{ wanted: Parameters; errors: Diagnostic[] } | null>(null);

/** As `--semantics` takes it. */
function spelled({ preset, values }: Parameters, { presets }: Menu): string {
  const usual = presets.find((one) => one.preset === preset)?.values ?? {};
  const changed = Object.entries(values).filter(([name, value]) => usual[name] !== value);
  return [preset, ...changed.map(([name, value]) => `${name} = ${value}`)].join("; ");
}

export async function choose(wanted: Parameters, own: Menu) {
  const mine = { wanted, errors: [] };
  attempt.value = mine;
  const text = spelled(wanted, own) === spelled(own.chosen, own) ? null : spelled(wanted, own);
  try {
    await ask<Menu>("menu", { semantics: text });
    if (attempt.peek() !== mine) return;
    batch(() => {
      semantics.value = text;
      attempt.value = null;
    });
  } catch (error) {
    const errors = diagnostics_of(error).map((one) => ({
      ...one,
      message: one.message.replace(/^(--semantics|the preset \w+):\d+: /, ""),
    }));
    if (attempt.peek() === mine) attempt.value = { wanted, errors };
  }
}
