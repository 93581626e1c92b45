import { useRef } from "preact/hooks";

import { backend } from "../shell/session";
import { Badge, Button, Diagnostics, download, Empty, Section } from "../ui";
import { Moves } from "./Moves";
import { behaviour, file_stem, recent_moves, snapshot } from "./run";
import { live_run, load_trace, problems, restart, wait } from "./simulation";
import { Values } from "./Values";
import { duration } from "./wording";

function TraceButtons() {
  const chooser = useRef<HTMLInputElement>(null);

  async function load(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) await load_trace(file.name, await file.text());
    input.value = "";
  }

  const save = () => download(`${file_stem.value}.trace`, live_run.value?.trace ?? "");
  return (
    <>
      <input ref={chooser} type="file" hidden onChange={(event) => void load(event.currentTarget)} />
      <Button icon="upload" label="Load a trace" onClick={() => chooser.current?.click()} />
      <Button icon="download" label="Save the trace" disabled={!live_run.value} onClick={save} />
      <Button icon="restart" label="Start again" onClick={() => void restart()} />
    </>
  );
}

function Timers() {
  const { timers = [], is_stable } = snapshot.value ?? {};
  return (
    <Section title="Timers">
      {timers.map(({ name, remaining }, index) => (
        <div key={index} class="row timer">
          <span class="mono spacer">{name}</span>
          <span class="muted">{remaining > 0 ? duration(remaining) : "due"}</span>
          {backend.isLive && (
            <Button icon="clock" disabled={remaining === 0 || !is_stable} onClick={() => void wait(remaining)}>
              Wait
            </Button>
          )}
        </div>
      ))}
      {timers.length === 0 && <p class="muted">None is running.</p>}
    </Section>
  );
}

function Outputs() {
  const outputs = recent_moves.value.filter((move) => move.direction === "output");
  if (outputs.length === 0) return null;
  return (
    <Section title="Outputs">
      <div class="moves">
        {outputs.map(({ label }, index) => (
          <span key={index} class="move output">
            {label}
          </span>
        ))}
      </div>
    </Section>
  );
}

export function Simulator() {
  if (!backend.isLive && !snapshot.value) return <Empty title="No run is on show">Choose one among the results.</Empty>;
  const within = snapshot.value?.is_stable === false && <Badge tone="warning">within a macro-step</Badge>;
  return (
    <>
      {backend.isLive && (
        <Section title="Next step" actions={[within, <TraceButtons />]}>
          {problems.value.length > 0 && <Diagnostics diagnostics={problems.value} />}
          <Moves />
        </Section>
      )}
      {behaviour.value.has_timers && <Timers />}
      <Values />
      <Outputs />
    </>
  );
}
