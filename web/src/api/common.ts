// What all subjects share. src/view writes these shapes.

export type Verdict = "pass" | "fail" | "inconclusive" | "error";

/** A stretch of `Description.sources[file]`. Lines and columns count from 1, in characters; the end is excluded. */
export interface Place {
  file: number;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  hint: string;
  place: Place | null;
}

export interface SourceFile {
  name: string;
  /** Null if it is too large to show. */
  text: string | null;
}

/** The answer to `describe`. Each kind of subject adds its own members. */
export interface Description {
  /** "broken" has only errors: the file does not load. */
  kind: "behaviour" | "motion" | "transformation" | "broken";
  title: string;
  /** Those of the command line that bear on the verdicts, as in "--set MAX=3". */
  options: string[];
  sources: SourceFile[];
  diagnostics: Diagnostic[];
}

export interface Asking {
  /** Aborting it also stops the work in the server. */
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** The server, or the answers that a saved page carries. */
export interface Backend {
  /** False in a saved page, which can only show what it has. */
  readonly isLive: boolean;
  /** Rejects with a `Refusal` for a bad request, a limit or a lost server. */
  ask<Answer>(question: string, request?: object, asking?: Asking): Promise<Answer>;
}

export class Refusal extends Error {
  constructor(
    message: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** What `--html` puts into the page. `report` is the command's result, in the shape that its kind of subject defines. */
export interface Saved {
  description: Description;
  command: "check" | "compare" | "test" | "prove";
  report: unknown;
}
