import { batch } from "@preact/signals";
import { useEffect } from "preact/hooks";

import type { Behaviour, Run } from "../api/behaviour";
import type { Comparison, Side } from "../api/results";
import { behaviour } from "../behaviour/run";
import { step_name } from "../behaviour/wording";
import { backend, description } from "../shell/session";
import { shows_source } from "../shell/Workbench";
import { Button, download, Notice, Section } from "../ui";
import { comparison as compared } from "./menu";
import { VerdictBadge } from "./parts";
import { show, showing } from "./playing";
import { shortened } from "./wording";

const most_rows = 40;

/** Ticks in a row are added up, and an internal step only counts at the end. */
function names_in({ steps }: Run): string[] {
  const told = steps.filter((move, index) => move.label !== "tau" || index === steps.length - 1);
  let ticks = 0;
  return told.flatMap((move, index) => {
    ticks = move.direction === "time" ? ticks + 1 : 0;
    return ticks > 0 && told[index + 1]?.direction === "time" ? [] : step_name(move, ticks);
  });
}

/** A saved page turns to the model of that side. A live one only plays the side that it simulates. */
function play_side({ name, evidence, description: model }: Side, ending: string, picture?: string) {
  batch(() => {
    if (!backend.isLive) description.value = { ...behaviour.peek(), ...model, title: name } as Behaviour;
    if (evidence) show({ title: `Run of ${name}`, evidence, ending }, picture);
  });
}

function Steps({ sides }: Comparison) {
  const [left = [], right = []] = sides.map(({ evidence }) => (evidence ? names_in(evidence.run) : []));
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, index) => [left[index], right[index]]);
  const skipped = Math.max(rows.length - most_rows, 0);
  return (
    <table class="both">
      <thead>
        <tr>
          {sides.map(({ name }, side) => (
            <th key={side} title={name}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {skipped > 0 && (
          <tr>
            <td colSpan={2} class="muted">
              after {skipped} earlier steps
            </td>
          </tr>
        )}
        {rows.slice(skipped).map((row, index) => (
          <tr key={index} class={row[0] === row[1] ? "" : "differs"}>
            {row.map((name, side) => (
              <td key={side} title={name}>
                {name ?? "—"}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Difference({ comparison }: { comparison: Comparison }) {
  const { verdict, summary, ending, sides } = comparison;
  if (!sides[0].evidence) {
    return backend.isLive ? (
      <Notice tone={verdict === "pass" ? "pass" : "warning"}>
        {verdict === "pass"
          ? "None. Both have the same inputs, outputs, and states at rest."
          : `Undecided: ${summary}.`}
      </Notice>
    ) : null;
  }
  return (
    <>
      {verdict === "inconclusive" && <Notice tone="warning">This run may rest on conditions that are unknown.</Notice>}
      {sides.some(({ evidence }) => evidence?.run.steps.length) && <Steps {...comparison} />}
      <p title={ending}>{ending.replace(/ allows .*/, (list) => shortened(list, 70))}</p>
      {backend.isLive ? (
        <div class="row actions">
          <Button onClick={() => play_side(sides[1], ending, "sides")}>Show both sides</Button>
          <Button
            icon="download"
            label="Save this run"
            onClick={() => download("difference.trace", longer(sides).evidence?.trace ?? "")}
          />
        </div>
      ) : (
        sides.map((side, index) => (
          <div key={index} class="row actions">
            <Button
              icon="play"
              aria-pressed={showing.value?.evidence === side.evidence}
              onClick={() => play_side(side, ending)}
            >
              Play the {["left", "right"][index]} side
            </Button>
            <Button
              icon="download"
              label={`Save the ${["left", "right"][index]} run`}
              onClick={() => download(`${["left", "right"][index]}.trace`, side.evidence?.trace ?? "")}
            />
          </div>
        ))
      )}
    </>
  );
}

function longer([left, right]: Comparison["sides"]): Side {
  return (right.evidence?.run.steps.length ?? 0) > (left.evidence?.run.steps.length ?? 0) ? right : left;
}

/** The panel of a page that `compare` has saved. */
export function SavedComparison() {
  const comparison = compared.value as Comparison;
  const { verdict, summary, sides, formula, why_no_formula, ending } = comparison;
  useEffect(() => {
    if (sides[0].evidence) play_side(longer(sides), ending, "sides");
    shows_source.value &&= !sides[0].evidence;
  }, []);
  return (
    <>
      <Section title="Verdict" actions={<VerdictBadge verdict={verdict} />}>
        <div class="stack">
          <p>{summary}.</p>
          {sides.map(
            ({ name, own_labels }) =>
              own_labels.length > 0 && (
                <p class="muted">
                  Only {name} has {shortened(own_labels.join(", "), 300)}.
                </p>
              ),
          )}
        </div>
      </Section>
      {sides[0].evidence && (
        <Section title="A shortest run that differs">
          <div class="stack">
            <Difference comparison={comparison} />
          </div>
        </Section>
      )}
      {(formula || why_no_formula) && (
        <Section
          title="A formula that differs"
          actions={
            formula && (
              <Button
                icon="download"
                label="Save the formula"
                onClick={() => download("difference.mcf", `${formula}\n`)}
              />
            )
          }
        >
          <div class="stack">
            {formula && <code class="formula">{shortened(formula, 2000)}</code>}
            <p class="muted">
              {formula ? "It holds on the left and fails on the right." : `There is none to show: ${why_no_formula}.`}
            </p>
          </div>
        </Section>
      )}
    </>
  );
}
