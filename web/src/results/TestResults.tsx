import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

import type { Coverage, Failure, Tests } from "../api/results";
import { behaviour } from "../behaviour/run";
import { backend } from "../shell/session";
import { reveal } from "../source/marks";
import { Badge, Button, Empty, Notice, Section } from "../ui";
import { shows_coverage, test_file, tests, tracing } from "./coverage";
import { Entry, RunActions, TaskStatus, VerdictBadge } from "./parts";
import { show, type Showing } from "./playing";
import { answer_text, counted, sentence, shortened } from "./wording";

const most_gaps = 100;

function showing_of({ name, evidence, expected, observed, fault, is_foreign }: Failure, index: number): Showing {
  const got = answer_text(observed);
  const happened = !fault ? `got ${got}` : `the program ${observed.length > 0 ? `gave ${got} and ` : ""}${fault}`;
  const allowed = shortened(expected.map(answer_text).join(" or "), 400);
  const ending = sentence(allowed ? `expected ${allowed}, but ${happened}` : happened);
  const title = name ? `Test ${name}` : `Failure ${index + 1}`;
  return is_foreign ? { title, evidence } : { title, evidence, ending, wrong_answer: fault || got };
}

function Failures({ failures, unsettled }: Tests) {
  const opened = useSignal<Failure | null>(null);
  function open(index: number) {
    opened.value = failures[index] ?? null;
    if (opened.value) show(showing_of(opened.value, index));
  }
  useEffect(() => void (backend.isLive || open(0)), []);
  const names = (has_failed: boolean) =>
    shortened(unsettled.flatMap((test) => (test.has_failed === has_failed ? test.name : [])).join(", "), 400);
  return (
    <Section title="Failures">
      <div class="stack">
        <ul class="entries">
          {failures.map((failure, index) => {
            const what = showing_of(failure, index);
            const is_open = opened.value === failure;
            const { is_foreign, is_flaky, times, error_output, replay } = failure;
            return (
              <Entry
                key={index}
                name={`${what.title}: ${failure.fault || answer_text(failure.observed)}`}
                badge={<Badge tone="fail">{is_flaky ? "flaky" : times > 1 ? `${times} times` : "fail"}</Badge>}
                is_open={is_open}
                onToggle={() => open(is_open ? -1 : index)}
              >
                {is_foreign ? (
                  <Notice tone="warning">This model has only the start of that run.</Notice>
                ) : (
                  <p>{what.ending}</p>
                )}
                {error_output && <code class="formula">{error_output}</code>}
                <RunActions what={what} name={what.title} />
                <details>
                  <summary>Run it again</summary>
                  <code class="formula">{replay}</code>
                </details>
              </Entry>
            );
          })}
        </ul>
        {names(true) && <p class="muted">Tests that failed: {names(true)}.</p>}
        {names(false) && <p class="muted">Tests that are undecided: {names(false)}.</p>}
      </div>
    </Section>
  );
}

function Meter({ noun, covered, total }: { noun: string; covered: number; total: number }) {
  return total === 0 ? null : (
    <div class="meter">
      <span>{noun}</span>
      <progress aria-label={noun} value={covered} max={total} />
      <span>
        {covered} of {total}
      </span>
    </div>
  );
}

function Covered({ coverage, has_failures }: { coverage: Coverage; has_failures: boolean }) {
  const { chart } = behaviour.value;
  const { rules, labels, other_labels, foreign_steps, is_whole } = coverage;
  const visited = new Set(coverage.states);
  const states = (chart?.states ?? []).flatMap(({ name, kind, place }, index) =>
    index === 0 || kind === "history" ? [] : { name, place, is_taken: visited.has(index) },
  );
  const actions = rules.length > 0 ? [] : other_labels.map((name) => ({ name, place: null, is_taken: false }));
  const gaps = [...states, ...rules, ...actions].filter(({ is_taken }) => !is_taken);
  const taken = (all: typeof rules) => ({ covered: all.filter(({ is_taken }) => is_taken).length, total: all.length });
  const toggle = (
    <label class="row muted">
      <input
        type="checkbox"
        checked={shows_coverage.value}
        onChange={() => (shows_coverage.value = !shows_coverage.value)}
      />
      On the diagram
    </label>
  );
  return (
    <Section title="Coverage" actions={toggle}>
      <div class="stack">
        {foreign_steps > 0 && (
          <Notice tone="warning">
            This model lacks {foreign_steps} of the tested steps. The test was of another version, or had other options.
          </Notice>
        )}
        {!is_whole && <Notice>The test was too long to trace in full, so more may be covered than is shown.</Notice>}
        <Meter noun="States" {...taken(states)} />
        <Meter noun={chart ? "Transitions" : "Rules"} {...taken(rules)} />
        {rules.length === 0 && (
          <Meter noun="Labels" covered={labels.length} total={labels.length + other_labels.length} />
        )}
        <div class="legend">
          <span class="pass">covered</span>
          {!chart && <span class="pass dashed">in some states</span>}
          {is_whole ? <span class="warning dashed">not covered</span> : <span class="neutral">not traced</span>}
          {chart && has_failures && <span class="fail">wrong answer</span>}
        </div>
        {gaps.length > 0 && (
          <ul class="gaps" aria-label={is_whole ? "Not covered" : "Not in the part that was traced"}>
            {gaps.slice(0, most_gaps).map(({ name, place }, index) => (
              <li key={index}>
                {place ? (
                  <button class="link" onClick={() => reveal(place)}>
                    {name} <span class="muted">line {place.line}</span>
                  </button>
                ) : (
                  name
                )}
              </li>
            ))}
            {gaps.length > most_gaps && <li class="muted">and {counted(gaps.length - most_gaps, "other")}</li>}
          </ul>
        )}
      </div>
    </Section>
  );
}

let files_loaded = 0;

function Load({ look }: { look: "primary" | "quiet" }) {
  const input = useRef<HTMLInputElement>(null);
  function load({ files }: HTMLInputElement) {
    files_loaded += 1;
    if (files?.[0]) test_file.value = { file: files[0], number: files_loaded };
    if (input.current) input.current.value = "";
  }
  return (
    <>
      <Button look={look} icon="upload" onClick={() => input.current?.click()}>
        {look === "primary" ? "Load a result or a suite" : "Load"}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        aria-label="A result or a suite"
        onChange={(event) => load(event.currentTarget)}
      />
    </>
  );
}

export function TestResults() {
  const shown = tests.value;
  if (backend.isLive && !test_file.value) {
    return (
      <Empty icon="check" title="No test is loaded">
        <p>This page starts no program. Test yours, and load what that prints:</p>
        <p>
          <code class="formula">lockstep test MODEL --sut PROGRAM --json &gt; result.json</code>
        </p>
        <Load look="primary" />
      </Empty>
    );
  }
  return (
    <>
      <Section title={shown?.verdict === null ? "Suite" : "Result"} actions={backend.isLive && <Load look="quiet" />}>
        <div class="stack">
          <div class="row change">
            <b class="name">{test_file.value?.file.name ?? "Conformance"}</b>
            {shown?.verdict && <VerdictBadge verdict={shown.verdict} />}
          </div>
          <TaskStatus task={tracing} doing="Following the test" />
          {shown && (
            <p>
              {shown.summary}. {shown.verdict === null && "This is what they cover if they pass."}
            </p>
          )}
          {shown?.reason && <Notice tone="warning">{sentence(shown.reason)}</Notice>}
          {backend.isLive && shown?.verdict && (
            <p class="muted">That is the verdict in the file, on the model as it was then.</p>
          )}
          {shown && !shown.coverage && <p class="muted">There is no coverage to draw. {shown.why_no_coverage}</p>}
        </div>
      </Section>
      {shown && shown.failures.length + shown.unsettled.length > 0 && <Failures {...shown} />}
      {shown?.coverage && <Covered coverage={shown.coverage} has_failures={shown.failures.length > 0} />}
    </>
  );
}
