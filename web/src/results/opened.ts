import { computed, signal } from "@preact/signals";

import { typed_check, verdicts } from "./checks";

/** The property whose details show. It stays open while it is checked again. */
export const opened = signal<{ is_typed: boolean; number: number; name?: string } | null>(null);

export const opened_result = computed(() => {
  const { is_typed, number, name } = opened.value ?? {};
  const results = (is_typed ? typed_check.now : verdicts).value?.answer?.results;
  return results?.find((result) => result.number === number && (is_typed || result.name === name)) ?? null;
});
