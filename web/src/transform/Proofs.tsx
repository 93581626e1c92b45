import { useEffect, useRef } from "preact/hooks";

import type { Contract, Counterexample, Proof, Role } from "../api/transform";
import { Badge, Button, download, Empty, Notice, PlaceLink, Section } from "../ui";
import { BatchButton, BatchStatus } from "../ui/Batch";
import { contract, model, proving, show_contract, show_rule, start_proofs } from "./state";

const RuleLink = ({ name }: { name: string }) => (
  <button class="link" onClick={() => show_rule(name)}>
    {name}
  </button>
);

function Roles({ title, meaning, roles }: { title: string; meaning: string; roles: Role[] }) {
  if (roles.length === 0) return null;
  return (
    <div role="group" aria-label={title}>
      <h3 title={meaning}>{title}</h3>
      {roles.map(({ name, has_fired }) => (
        <div>
          <RuleLink name={name} /> <span class="muted">{has_fired ? "fired" : "did not fire"}</span>
        </div>
      ))}
    </div>
  );
}

function Breach({ name, of }: { name: string; of: Counterexample }) {
  const is_only = of.inputs.length === 1;
  return (
    <>
      <h3>{of.is_negated ? "This holds, and should not" : "This does not hold"}</h3>
      <pre>{of.failed}</pre>
      {of.place && <PlaceLink place={of.place} />}
      <div class="wrapping">
        {of.inputs.map((text, port) => (
          <Button
            icon="download"
            onClick={() => download(`${name}${is_only ? "" : `.${port + 1}`}.xmi`, text, "application/xml")}
          >
            {is_only ? "Input as XMI" : `Input ${port + 1} as XMI`}
          </Button>
        ))}
      </div>
      <Roles title="Good rules" meaning="They make what is missing" roles={of.good} />
      <Roles
        title="Bad rules"
        meaning="They made or linked the objects to blame, or something like it"
        roles={of.bad}
      />
    </>
  );
}

function Card({ of, proof, status }: { of: Contract; proof?: Proof; status: string }) {
  const own = useRef<HTMLDivElement>(null);
  const is_chosen = contract.value === of;
  useEffect(() => {
    if (is_chosen) own.current?.scrollIntoView({ block: "nearest" });
  }, [is_chosen]);
  return (
    <div class="card" ref={own}>
      <button aria-pressed={is_chosen} onClick={() => show_contract(of.name)}>
        <span class="row">
          <b>{of.name}</b>
          <Badge tone={proof?.verdict}>{proof?.verdict ?? status}</Badge>
        </span>
        {proof && <span class="muted">{proof.remark}</span>}
      </button>
      {is_chosen && (
        <div>
          {proof?.is_vacuous && <Notice tone="warning">So the contract says nothing.</Notice>}
          {proof?.counterexample ? <Breach name={of.name} of={proof.counterexample} /> : <pre>{of.text}</pre>}
          {proof && !proof.counterexample && (
            <div class="wrapping">
              {proof.rules.map((name) => (
                <RuleLink name={name} />
              ))}
            </div>
          )}
        </div>
      )}
    </div>
  );
}

export function Proofs() {
  const { contracts, assumptions, title } = model.value;
  if (contracts.length + assumptions.length === 0) {
    return (
      <Empty title="There are no contracts">
        Name their files after the rules: <code>lockstep view {title} CONTRACTS</code>
      </Empty>
    );
  }
  const proofs = proving.answers.value;
  const status = proving.state.value === "running" ? "waiting" : "undecided";
  return (
    <>
      <Section title="Proofs" actions={<BatchButton of={proving} onStart={start_proofs} />}>
        <div class="cards">
          <BatchStatus of={proving} activity={`${proofs.filter(Boolean).length} of ${contracts.length} done`} />
          {contracts.map((one, number) => (
            <Card key={one.name} of={one} proof={proofs[number]} status={status} />
          ))}
        </div>
      </Section>
      {assumptions.length > 0 && (
        <Section title="Assumptions">
          <div class="cards">
            {assumptions.map((one, number) => (
              <Card key={number} of={one} status="assumed" />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
