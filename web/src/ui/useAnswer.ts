import { useEffect, useState } from "preact/hooks";

import type { Diagnostic } from "../api/common";
import { ask, description } from "../shell/session";
import { diagnostics_of } from "./Diagnostics";

export interface Pending<Answer> {
  /** The last one, which stays while the next is awaited. */
  answer?: Answer;
  errors?: Diagnostic[];
  progress?: string;
  is_waiting: boolean;
}

/** Asks, and again when the request changes or the model is reloaded. A null request asks nothing. */
export function useAnswer<Answer>(question: string, request: object | null = {}): Pending<Answer> {
  const [state, set_state] = useState<Pending<Answer>>({ is_waiting: request !== null });
  useEffect(() => {
    set_state(({ answer }) => ({ answer, is_waiting: request !== null }));
    if (request === null) return;
    const asking = new AbortController();
    const onProgress = (progress: string) => set_state((old) => ({ ...old, progress }));
    ask<Answer>(question, request, { signal: asking.signal, onProgress }).then(
      (answer) => asking.signal.aborted || set_state({ answer, is_waiting: false }),
      (error: unknown) => asking.signal.aborted || set_state({ errors: diagnostics_of(error), is_waiting: false }),
    );
    return () => asking.abort();
  }, [question, JSON.stringify(request), description.value]);
  return state;
}
