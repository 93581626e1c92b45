import { type Asking, type Backend, type Diagnostic, Refusal } from "../api/common";

/** The server does not answer. */
export class Lost extends Refusal {
  constructor() {
    super("The server does not answer.");
  }
}

/** The server does not accept the token. */
export class Denied extends Refusal {
  constructor() {
    super("The server does not accept this page's token.");
  }
}

interface Reply {
  progress?: string;
  answer?: unknown;
  error?: string;
  diagnostics?: Diagnostic[];
}

async function* lines_of(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + (lines[0] ?? "");
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

async function answer_in(response: Response, asking: Asking): Promise<unknown> {
  if (response.status === 403) throw new Denied();
  if (!response.ok || !response.body) throw new Refusal(`The server refused the request (${response.status}).`);
  let last: Reply = {};
  for await (const line of lines_of(response.body)) {
    if (!line.trim()) continue;
    last = JSON.parse(line) as Reply;
    if (last.progress !== undefined) asking.onProgress?.(last.progress);
  }
  if (last.error !== undefined) throw new Refusal(last.error, last.diagnostics);
  if (!("answer" in last)) throw new Lost();
  return last.answer;
}

/** The token is a part of the path of the page, so a relative address has it too. */
export function live_backend(): Backend {
  return {
    isLive: true,
    async ask<Answer>(question: string, request: object = {}, asking: Asking = {}) {
      try {
        const response = await fetch(`ask/${question}`, {
          method: "POST",
          headers: { "Content-Type": "application/json" },
          body: JSON.stringify(request),
          signal: asking.signal,
        });
        return (await answer_in(response, asking)) as Answer;
      } catch (error) {
        throw error instanceof Refusal || asking.signal?.aborted ? error : new Lost();
      }
    },
  };
}
