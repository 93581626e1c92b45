import { useLayoutEffect, useMemo, useState } from "preact/hooks";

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
  const key = useMemo(() => ({}), [question, JSON.stringify(request), description.value]);
  const [state, set_state] = useState<Omit<Pending<Answer>, "is_waiting"> & { answered?: object }>({});
  useLayoutEffect(() => {
    if (request === null) return;
    const asking = new AbortController();
    const finish = (outcome: typeof state) => asking.signal.aborted || set_state({ ...outcome, answered: key });
    const onProgress = (progress: string) => set_state((old) => ({ ...old, progress }));
    ask<Answer>(question, request, { signal: asking.signal, onProgress }).then(
      (answer) => finish({ answer }),
      (error: unknown) => finish({ errors: diagnostics_of(error) }),
    );
    return () => asking.abort();
  }, [key]);
  const { answer, errors, progress, answered } = state;
  return answered === key ? { answer, errors, is_waiting: false } : { answer, progress, is_waiting: request !== null };
}
