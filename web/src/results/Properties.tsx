import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

import type { Diagnostic, Place } from "../api/common";
import type { Check, PropertyResult } from "../api/results";
import { backend } from "../shell/session";
import { stage } from "../shell/Workbench";
import { reveal, shown_files } from "../source/marks";
import { Badge, Button, Diagnostics, Section, Spinner } from "../ui";
import { current_check, typed_check, typed_property, verdicts, wants_verdicts } from "./checks";
import { opened, opened_result } from "./opened";
import { Entry, RunActions, TaskStatus, VerdictBadge } from "./parts";
import { show, type Showing } from "./playing";
import { counted, sentence } from "./wording";

/** The diagram shows the active states better than a list does. */
const without_states = (ending: string) => ending.replace(/it is in [^,]*, /, "").replace(/, since it is in .*/, ".");

function outcome_of({ holds, remark }: PropertyResult): string {
  const outcome = holds === null ? "it is not decided" : holds ? "it holds" : "it fails";
  if (remark.startsWith("it ")) return sentence(remark);
  return sentence(remark ? `${outcome}${remark.startsWith("after ") ? "" : ":"} ${remark}` : outcome);
}

function showing_of({ name, holds, evidence, ending, is_branching }: PropertyResult): Showing | null {
  const kind = holds === null ? "Possible run for" : holds ? "Witness of" : "Counterexample to";
  const told = is_branching ? "From here no single path explains the rest." : without_states(ending);
  return evidence && { title: `${kind} ${name}`, evidence, ending: told };
}

function open(result: PropertyResult, is_typed: boolean) {
  opened.value = { is_typed, number: result.number, name: result.name };
  const what = showing_of(result);
  if (what) show(what, result.branches ? "branches" : undefined);
  if (result.place) reveal(result.place);
}

const is_from = (start: Place, at: Place) =>
  at.file === start.file && (at.line - start.line || at.column - start.column) >= 0;

/** Those after its name and before the next property, which are on its first line or quote a part of it. */
function warnings_on({ place, text }: PropertyResult): Diagnostic[] {
  if (!place) return [];
  const later = (verdicts.value?.answer?.results ?? []).flatMap((other) =>
    other.place && is_from(place, other.place) && !is_from(other.place, place) ? [other.place] : [],
  );
  const all = [...(verdicts.value?.answer?.diagnostics ?? []), ...(shown_files.value?.diagnostics ?? [])];
  return all.filter(({ place: at, message }) => {
    if (!at || !is_from(place, at) || later.some((next) => is_from(next, at))) return false;
    const quoted = /'([^']+)'/.exec(message)?.[1];
    return at.line === place.line || (quoted !== undefined && text.includes(quoted));
  });
}

/** With its file and line, if another has the same name. */
function distinct_name({ name, place }: PropertyResult): string {
  const namesakes = verdicts.value?.answer?.results.filter((other) => other.name === name) ?? [];
  if (!place || namesakes.length < 2) return name;
  return `${name} (${shown_files.value?.sources[place.file]?.name}:${place.line})`;
}

function Property({
  result,
  is_running,
  is_typed,
}: {
  result: PropertyResult;
  is_running: boolean;
  is_typed: boolean;
}) {
  const { name, text, verdict, holds, is_branching } = result;
  const is_open = opened_result.value === result;
  const is_pending = is_running && holds === null;
  const what = showing_of(result);
  const warnings = warnings_on(result).map(({ message }) => message);
  return (
    <Entry
      name={distinct_name(result)}
      badge={
        is_pending ? (
          <Spinner>checking</Spinner>
        ) : (
          <>
            {warnings.length > 0 && (
              <Badge tone="warning" title={warnings.join("\n")}>
                warning
              </Badge>
            )}
            <VerdictBadge verdict={verdict} />
          </>
        )
      }
      is_open={is_open}
      onToggle={() => (is_open ? (opened.value = null) : open(result, is_typed))}
    >
      {text !== name && <code class="formula">{text}</code>}
      {!is_pending && (
        <p>
          {outcome_of(result)} {what?.ending}
        </p>
      )}
      {is_branching && <Button onClick={() => (stage.value = "branches")}>Show the states that do</Button>}
      {what && <RunActions what={what} name={name} />}
    </Entry>
  );
}

function tally({ results }: Check, is_running: boolean): string {
  const words = { pass: "passed", fail: "failed", inconclusive: is_running ? "to go" : "undecided" };
  return Object.entries(words)
    .map(([verdict, word]) => [results.filter((result) => result.verdict === verdict).length, word] as const)
    .flatMap(([count, word]) => (count > 0 ? `${count} ${word}` : []))
    .join(", ");
}

const draft = signal("");

/** The server names a typed property after the option that would give it. */
const of_typed = (all: Diagnostic[]) =>
  all.map((one) => ({ ...one, message: one.message.replace(/^--property:\d+: /, "") }));

function Typed() {
  const { answer, status, errors } = typed_check.now.value ?? {};
  const [result] = answer?.results ?? [];
  const is_awaited = useRef(false);
  const submit = (event: Event) => {
    event.preventDefault();
    typed_property.value = draft.value.trim() || null;
    typed_check.restart();
    is_awaited.current = true;
  };
  // Only the answer to a click takes over the time line, and not the one that follows a save.
  useEffect(() => {
    if (result && is_awaited.current) open(result, true);
    is_awaited.current &&= status === "running";
  }, [result, status]);
  const is_mistaken = errors?.some(({ message }) => message.startsWith("--property"));
  return (
    <Section title="Try a property">
      <div class="stack">
        <form class="row" onSubmit={submit}>
          <input
            class="mono spacer"
            aria-label="A property"
            placeholder="always …, reachable …"
            spellcheck={false}
            value={draft}
            onInput={(event) => (draft.value = event.currentTarget.value)}
          />
          <Button type="submit">Check</Button>
        </form>
        {is_mistaken ? (
          <Diagnostics diagnostics={of_typed(errors ?? [])} />
        ) : (
          <TaskStatus task={typed_check} doing="Checking" />
        )}
        {result && (
          <ul class="entries">
            <Property result={result} is_running={status === "running"} is_typed />
          </ul>
        )}
        {result?.holds === null && <p class="muted">{sentence(answer?.extent ?? "")}</p>}
        {!!answer?.diagnostics.length && <Diagnostics diagnostics={of_typed(answer.diagnostics)} />}
      </div>
    </Section>
  );
}

export function Properties() {
  const { answer, status } = verdicts.value ?? {};
  useEffect(() => {
    wants_verdicts.value = true;
    const runs = backend.isLive ? [] : (answer?.results.filter(({ evidence }) => evidence) ?? []);
    const first = runs.find(({ verdict }) => verdict !== "pass") ?? runs[0];
    if (first) open(first, false);
  }, []);
  const warnings = answer?.diagnostics.filter(({ severity }) => severity === "warning") ?? [];
  const errors = answer?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  return (
    <>
      {backend.isLive && <Typed />}
      <Section
        title="Verdicts"
        actions={<span class="muted tally">{answer && tally(answer, status === "running")}</span>}
      >
        <div class="stack">
          <TaskStatus task={current_check.value} doing="Checking" />
          {errors.length > 0 && <Diagnostics diagnostics={errors} />}
          <ul class="entries">
            {answer?.results.map((result) => (
              <Property key={result.number} result={result} is_running={status === "running"} is_typed={false} />
            ))}
          </ul>
          {status === "done" && answer?.extent && <p class="muted">{sentence(answer.extent)}</p>}
          {warnings.length > 0 && (
            <details open>
              <summary>{counted(warnings.length, "warning")}</summary>
              <Diagnostics diagnostics={warnings} />
            </details>
          )}
        </div>
      </Section>
    </>
  );
}
