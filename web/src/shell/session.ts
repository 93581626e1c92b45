import { batch, effect, signal } from "@preact/signals";

import type { Asking, Description, Saved } from "../api/common";
import { Denied, live_backend, Lost } from "../backend/live";
import { saved_backend } from "../backend/saved";
import { from_address, keep_in_address } from "./address";

/** What `--html` put into the page. Null in a live one. */
export const saved = JSON.parse(document.getElementById("saved")?.textContent ?? "null") as Saved | null;

export const backend = saved ? saved_backend(saved) : live_backend();

/** The last one that loaded. It is a new object after each reload and each change of `semantics`. */
export const description = signal<Description | null>(null);
/** Set while the files do not load. */
export const broken = signal<Description | null>(null);
export const connection = signal<"open" | "lost" | "denied">("open");
/** From when a save is seen until it is loaded. No verdict may show meanwhile. */
export const is_outdated = signal(false);
/** Of the first load. */
export const progress = signal("Loading the model");
/** Replaces the model's own semantics in every request. */
export const semantics = signal<string | null>(from_address("semantics"));

export function ask<Answer>(question: string, request: object = {}, asking?: Asking): Promise<Answer> {
  const chosen = semantics.peek();
  return backend.ask<Answer>(question, chosen === null ? request : { semantics: chosen, ...request }, asking);
}

/** Counts the saves of the files. */
export let revision: number | undefined;
let describing = new AbortController();

async function describe(expected = revision) {
  describing.abort();
  describing = new AbortController();
  const { signal } = describing;
  try {
    const answer = await ask<Description & { revision?: number }>(
      "describe",
      {},
      { signal, onProgress: (text) => (progress.value = text) },
    );
    revision = answer.revision;
    batch(() => {
      is_outdated.value = false;
      broken.value = answer.kind === "broken" ? answer : null;
      if (answer.kind !== "broken") description.value = answer;
    });
    document.title = `${answer.title} · Lockstep`;
  } catch (error) {
    if (signal.aborted || error instanceof Lost || error instanceof Denied) return;
    revision = expected;
    const { title = "", options = [], sources = [] } = description.peek() ?? {};
    const diagnostic = { severity: "error", message: (error as Error).message, hint: "", place: null } as const;
    broken.value = { kind: "broken", title, options, sources, diagnostics: [diagnostic] };
    is_outdated.value = false;
  }
}

/** Loads the description, and again whenever a file is saved. */
export async function start_session() {
  // Another address in the same tab differs only in its fragment, so the browser would not load it.
  addEventListener("hashchange", () => location.reload());
  if (saved) return describe();
  effect(() => {
    keep_in_address("semantics", semantics.value);
    if (description.peek() ?? broken.peek()) void describe();
  });
  while (connection.value !== "denied") {
    try {
      const now = await backend.ask<{ revision: number }>("revision");
      connection.value = "open";
      if (now.revision !== revision) {
        is_outdated.value = true;
        await describe(now.revision);
      }
    } catch (error) {
      connection.value = error instanceof Denied ? "denied" : "lost";
    }
    await new Promise((resume) => setTimeout(resume, connection.value === "open" ? 400 : 3000));
  }
}
