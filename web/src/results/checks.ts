// The verdicts: those that a saved page has, or those that are worked out in the background.

import { computed, effect, signal } from "@preact/signals";

import type { Asking } from "../api/common";
import type { Check, CheckRequest } from "../api/results";
import { ask, semantics } from "../shell/session";
import { set_line_marks } from "../source/marks";
import { saved_report } from "./saved";
import { type Progress, Task } from "./Task";
import { verdict_word } from "./wording";

/** Nothing is checked until the user first looks for a verdict. */
export const wants_verdicts = signal(false);
export const typed_property = signal<string | null>(null);

/** A glance comes first, so that a hard property does not hold up the verdicts on the easy ones. */
async function check(input: { semantics: string | null }, asking: Asking, tell: (partial: Check) => void) {
  const first = await ask<Check>("check", { ...input, glance: true } satisfies CheckRequest, asking);
  const only = first.results.filter(({ holds }) => holds === null).map(({ number }) => number);
  if (only.length === 0) return first;
  tell(first);
  const rest = await ask<Check>("check", { ...input, only } satisfies CheckRequest, asking);
  const results = first.results.flatMap((result) =>
    result.holds === null ? rest.results.filter(({ number }) => number === result.number) : [result],
  );
  const diagnostics = new Map([...first.diagnostics, ...rest.diagnostics].map((one) => [JSON.stringify(one), one]));
  return { results, extent: rest.extent, diagnostics: [...diagnostics.values()] };
}

export const own_check = new Task(() => (wants_verdicts.value ? { semantics: null } : null), check);
export const other_check = new Task(
  () => (wants_verdicts.value && semantics.value !== null ? { semantics: semantics.value } : null),
  check,
);
export const typed_check = new Task(
  () => (typed_property.value === null ? null : { semantics: semantics.value, property: typed_property.value }),
  (input, asking) => ask<Check>("check", input, asking),
);

export const current_check = computed(() => (semantics.value === null ? own_check : other_check));

export const verdicts = computed((): Progress<Check> | null => {
  const answer = saved_report<Check>("check");
  return answer ? { status: "done", answer } : current_check.value.now.value;
});

effect(() => {
  const { answer, status } = verdicts.value ?? {};
  const marks = (answer?.results ?? []).flatMap(({ place, verdict, name, holds }) =>
    place && (holds !== null || status !== "running")
      ? [{ place, tone: verdict, text: `${name}: ${verdict_word(verdict)}` }]
      : [],
  );
  set_line_marks("verdicts", marks);
});
