import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";

import type { Asking, Diagnostic } from "../api/common";
import { broken, description, is_outdated, saved } from "../shell/session";
import { diagnostics_of } from "../ui";

/** Names the files as they are now. Null while there is no model to ask about. */
const edition = computed(() => {
  const model = description.value;
  return !saved && !broken.value && !is_outdated.value && model?.kind === "behaviour" && "revision" in model
    ? model.revision
    : null;
});

export interface Progress<Answer> {
  status: "running" | "done" | "cancelled" | "refused";
  /** It may be a partial one, unless the task is done. */
  answer?: Answer;
  text?: string;
  errors?: Diagnostic[];
}

type Work<Input, Answer> = (input: Input, asking: Asking, tell: (partial: Answer) => void) => Promise<Answer>;

/** Work in the server that starts again when its input or the model changes. It never has an answer to an older one. */
export class Task<Input, Answer> {
  /** Null while the input is. */
  readonly now: ReadonlySignal<Progress<Answer> | null>;
  private readonly state = signal<(Progress<Answer> & { key: string }) | null>(null);
  private readonly attempts = signal(0);
  private asking = new AbortController();

  constructor(input: () => Input | null, work: Work<Input, Answer>) {
    const key = computed(() => {
      const wanted = input();
      return wanted === null || edition.value === null
        ? null
        : JSON.stringify([edition.value, this.attempts.value, wanted]);
    });
    this.now = computed(() => {
      if (key.value === null) return null;
      return this.state.value?.key === key.value ? this.state.value : { status: "running" };
    });
    effect(() => {
      const started = key.value;
      this.asking.abort();
      if (started !== null) untracked(() => void this.start(started, input() as Input, work));
    });
  }

  readonly cancel = () => {
    this.asking.abort();
    const state = this.state.peek();
    if (state?.status === "running") this.state.value = { ...state, status: "cancelled" };
  };

  readonly restart = () => void (this.attempts.value += 1);

  private async start(key: string, input: Input, work: Work<Input, Answer>) {
    this.asking = new AbortController();
    const { signal } = this.asking;
    const update = (part: Partial<Progress<Answer>>) => {
      if (!signal.aborted) this.state.value = { status: "running", ...this.state.peek(), ...part, key };
    };
    this.state.value = { key, status: "running" };
    try {
      const asking = { signal, onProgress: (text: string) => update({ text }) };
      update({ answer: await work(input, asking, (answer) => update({ answer })), status: "done" });
    } catch (error) {
      update({ status: "refused", errors: diagnostics_of(error) });
    }
  }
}
