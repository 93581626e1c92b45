import { batch, computed, signal } from "@preact/signals";

import type { Description, Diagnostic } from "../api/common";
import { ask, description, is_outdated, saved } from "../shell/session";
import { Button, Notice, Spinner } from "./components";
import { Diagnostics, diagnostics_of } from "./Diagnostics";

/** So that one long question does not hold up the rest. */
const side_by_side = 2;

/** One question, asked in the background with several requests. Its answers go when the files are loaded again. */
export class Batch<Answer> {
  readonly state = signal<"running" | "cancelled" | "done">("done");
  readonly progress = signal("");
  readonly errors = signal<Diagnostic[]>([]);
  private readonly kept = signal<{ of: Description | null; answers: (Answer | undefined)[] }>({
    of: null,
    answers: [],
  });
  readonly answers = computed(
    () => this.given ?? (this.kept.value.of === description.value && !is_outdated.value ? this.kept.value.answers : []),
  );
  private asking = new AbortController();

  /** `given` are the answers in a saved page. */
  constructor(
    private readonly question: string,
    private readonly given?: Answer[],
  ) {}

  async start(requests: object[]) {
    if (this.given) return;
    this.asking.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    const of = description.peek();
    batch(() => {
      this.kept.value = { of, answers: requests.map(() => undefined) };
      this.state.value = "running";
      this.progress.value = "";
      this.errors.value = [];
    });
    const queue = [...requests.entries()];
    const onProgress = (text: string) => (this.progress.value = text);
    const work = async () => {
      for (let next = queue.shift(); next && !signal.aborted; next = queue.shift()) {
        const [index, request] = next;
        try {
          const answer = await ask<Answer>(this.question, request, { signal, onProgress });
          const answers = this.kept.peek().answers.map((old, at) => (at === index ? answer : old));
          if (!signal.aborted) this.kept.value = { of, answers };
        } catch (error) {
          if (!signal.aborted) this.errors.value = diagnostics_of(error);
        }
      }
    };
    await Promise.all(Array.from({ length: side_by_side }, work));
    if (!signal.aborted) this.state.value = "done";
  }

  cancel() {
    this.asking.abort();
    this.state.value = "cancelled";
  }
}

interface Props {
  of: Batch<unknown>;
  onStart: () => void;
}

export function BatchButton({ of, onStart }: Props) {
  if (saved) return null;
  if (of.state.value !== "running") return <Button icon="restart" label="Run again" onClick={onStart} />;
  return <Button onClick={() => of.cancel()}>Cancel</Button>;
}

export function BatchStatus({ of, activity }: { of: Batch<unknown>; activity: string }) {
  return (
    <>
      {of.state.value === "running" && <Spinner>{[activity, of.progress.value].filter(Boolean).join(": ")}</Spinner>}
      {of.state.value === "cancelled" && <Notice tone="warning">Cancelled. What has no verdict is undecided.</Notice>}
      {of.errors.value.length > 0 && <Diagnostics diagnostics={of.errors.value} />}
    </>
  );
}
