import { batch, computed, signal } from "@preact/signals";

import type { Evidence } from "../api/results";
import { play, run, run_title } from "../behaviour/run";
import { stage } from "../shell/Workbench";

export interface Showing {
  title: string;
  evidence: Evidence;
  /** What the end of the run shows. */
  ending?: string;
  /** What a tested program answered there. */
  wrong_answer?: string;
}

const last = signal<Showing | null>(null);

/** Null once the user has gone on by hand, or the model has changed. */
export const showing = computed(() =>
  last.value?.evidence.run === run.value && last.value?.title === run_title.value ? last.value : null,
);

/** Puts a run on the time line and in the pictures. */
export function show(what: Showing, picture?: string) {
  batch(() => {
    last.value = what;
    play(what.evidence.run, what.title);
    if (picture !== undefined) stage.value = picture;
  });
}
