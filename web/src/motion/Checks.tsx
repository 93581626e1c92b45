import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Checks as Answer, Property, Violation, Witness } from "../api/motion";
import { stage } from "../shell/Workbench";
import { reveal } from "../source/marks";
import { Badge, Button, Diagnostics, Notice, Section } from "../ui";
import { BatchButton, BatchStatus } from "../ui/Batch";
import { counted } from "./Overview";
import {
  checking,
  checks,
  choose_target,
  model,
  show,
  show_violation,
  show_witness,
  situation,
  witness,
} from "./state";

const outcomes = [
  ["fail", "failed"],
  ["inconclusive", "undecided"],
  ["pass", "passed"],
] as const;

export const start_checks = () => void checking.start([{}]);

const names_of = (of: Witness) => of.restrictions.map((number) => model.value.restrictions[number]?.name);

/** What a chosen card shows, with a button for each step. */
function Story({ of, children }: { of: Witness; children?: ComponentChildren }) {
  const own = useRef<HTMLDivElement>(null);
  useEffect(() => {
    own.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [of]);
  const moments = [...of.steps.entries()].map(([index, step]) => ({
    title: of.steps.length > 1 ? `Step ${index + 1}` : "Before",
    step,
  }));
  if (of.closer) moments.push({ title: "Closer", step: of.closer });
  return (
    <div ref={own}>
      <div class="story">{of.story.split("\n").map((line) => line && <p>{line}</p>)}</div>
      {moments.length > 1 && (
        <div class="wrapping">
          {moments.map(({ title, step }) => (
            <Button look={situation.value === step ? "primary" : "plain"} onClick={() => show(step, of)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      {children}
    </div>
  );
}

function ViolationCard({ violation, number }: { violation: Violation; number: number }) {
  const { pattern, diagnostic, targets } = violation;
  const is_chosen = witness.value === violation.witness;
  const choose_plots = (target: number) => {
    stage.value = "limits";
    choose_target(target);
  };
  return (
    <div class="card">
      <button aria-pressed={is_chosen} onClick={() => show_violation(number)}>
        <span class="row">
          <span class="violation-number">{number + 1}</span>
          <b>{names_of(violation.witness).join(" with ")}</b>
          <Badge>{pattern}</Badge>
        </span>
        <span class="muted">{diagnostic.message}</span>
      </button>
      {is_chosen && (
        <Story of={violation.witness}>
          {diagnostic.hint && <Notice tone="accent">{diagnostic.hint}</Notice>}
          <div class="wrapping targets">
            {targets.map((target) => (
              <button class="link" onClick={() => choose_plots(target)}>
                {model.value.targets[target]?.name}
              </button>
            ))}
          </div>
        </Story>
      )}
    </div>
  );
}

function PropertyCard({ property }: { property: Property }) {
  const { name, verdict, remark, text, place, witness: own } = property;
  const is_chosen = own !== null && witness.value === own;
  function choose() {
    if (own) show_witness(own);
    reveal(place);
  }
  return (
    <div class="card">
      <button aria-pressed={is_chosen} onClick={choose}>
        <span class="row">
          <b>{name}</b>
          <Badge tone={verdict}>{verdict}</Badge>
        </span>
        {text && <span class="muted">{text}</span>}
        {remark && <span>{remark}</span>}
      </button>
      {is_chosen && <Story of={own} />}
    </div>
  );
}

function Summary({ answer }: { answer: Answer }) {
  const { objects, restrictions } = model.value;
  return (
    <>
      <p class="row muted">
        <Badge tone={answer.verdict}>{answer.verdict}</Badge>
        {counted(objects, "object")}, {counted(restrictions.length, "restriction")}
      </p>
      {answer.stopped && <Notice tone="warning">Stopped {answer.stopped}.</Notice>}
      <div class="patterns">
        {answer.patterns.map(({ name, counts }) => (
          <div class="row">
            <span class="spacer">{name}</span>
            {outcomes.map(
              ([verdict, word]) => counts[verdict] && <Badge tone={verdict}>{`${counts[verdict]} ${word}`}</Badge>,
            )}
          </div>
        ))}
      </div>
    </>
  );
}

export function Checks() {
  const answer = checks.value;
  const { violations = [], properties = [], idle = [] } = answer ?? {};
  return (
    <>
      <Section title="Verdict" actions={<BatchButton of={checking} onStart={start_checks} />}>
        <BatchStatus of={checking} activity="Checking" />
        {answer && <Summary answer={answer} />}
      </Section>
      {violations.length > 0 && (
        <Section title="Violations">
          <div class="cards">
            {violations.map((violation, number) => (
              <ViolationCard key={number} violation={violation} number={number} />
            ))}
          </div>
        </Section>
      )}
      {properties.length > 0 && (
        <Section title="Properties">
          <div class="cards">
            {properties.map((property, number) => (
              <PropertyCard key={number} property={property} />
            ))}
          </div>
        </Section>
      )}
      {idle.length > 0 && (
        <Section title="Restrictions without effect">
          <Diagnostics diagnostics={idle} />
        </Section>
      )}
    </>
  );
}
