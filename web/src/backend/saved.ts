import { type Backend, Refusal, type Saved } from "../api/common";

/** Of a page that `--html` wrote. */
export function saved_backend(saved: Saved): Backend {
  return {
    isLive: false,
    ask: <Answer>(question: string) =>
      question === "describe"
        ? Promise.resolve(saved.description as Answer)
        : Promise.reject(new Refusal("A saved page cannot compute this. Open the model with `lockstep view`.")),
  };
}
