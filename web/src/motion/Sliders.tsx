import { useSignal } from "@preact/signals";

import type { Sensor } from "../api/motion";
import { saved } from "../shell/session";
import { Button, Diagnostics, Section } from "../ui";
import { model, number_of, reading_of, refusal, set_readings, setting, show, target, witness } from "./state";

/** With more sensors, only those that bear on the chosen target have a slider. */
const most_at_once = 10;

const step_of = ({ low, high }: Sensor) => 10 ** Math.floor(Math.log10((high - low || 1) / 100));

function Slider({ sensor, is_blamed, onMove }: { sensor: Sensor; is_blamed: boolean; onMove: (to: string) => void }) {
  const { name, unit, low, high } = sensor;
  const text = reading_of(sensor);
  const step = step_of(sensor);
  return (
    <div class={`reading ${is_blamed ? "blamed" : ""}`}>
      <span title={name}>{name}</span>
      <input
        type="range"
        aria-label={name}
        aria-valuetext={`${text} ${unit}`}
        min={low}
        max={high}
        step={step}
        value={number_of(text)}
        disabled={saved !== null}
        onInput={(event) => onMove(event.currentTarget.value)}
      />
      <input
        aria-label={`Value of ${name}`}
        inputMode="decimal"
        key={refusal.value.length}
        defaultValue={text}
        ref={(input) => {
          if (input && input.dataset.shown !== text) input.value = input.dataset.shown = text;
        }}
        readOnly={saved !== null}
        onChange={(event) => onMove(event.currentTarget.value.trim())}
      />
      <span class="muted">{unit}</span>
    </div>
  );
}

export function Sliders() {
  const is_paired = useSignal(true);
  const { sensors, targets, start } = model.value;
  const blamed = new Set(witness.value?.sensors);
  const chosen = targets[target.value];
  const relevant = new Set([...blamed, ...(chosen?.sensors ?? [])]);
  const is_cut = sensors.length > most_at_once;
  const shown = [...new Set(sensors.flatMap(({ group }) => group))].filter((one) => !is_cut || relevant.has(one));

  // How far apart a pair's distances were when the user last set one alone. One that stops at zero regains its offset.
  const offsets = useSignal<{ readings: object; by: Map<Sensor, number> } | null>(null);
  function move(sensor: Sensor, to: string) {
    const group = is_paired.value && isFinite(number_of(to)) ? sensor.group.flatMap((one) => sensors[one] ?? []) : [];
    const last = offsets.peek();
    const by =
      last?.readings === setting.peek().readings && last.by.has(sensor)
        ? last.by
        : new Map(group.map((other) => [other, number_of(reading_of(other))]));
    const shift = number_of(to) - (by.get(sensor) ?? NaN);
    const moved = (other: Sensor) => Math.max(Number(((by.get(other) ?? 0) + shift).toFixed(9)), other.low);
    set_readings({ ...Object.fromEntries(group.map((other) => [other.name, `${moved(other)}`])), [sensor.name]: to });
    offsets.value = { readings: setting.peek().readings, by: group.length > 0 ? by : new Map<Sensor, number>() };
  }

  const actions = saved ? (
    <span class="muted">Choose a violation to see its readings</span>
  ) : (
    <>
      {sensors.some(({ group }) => group.length > 1) && (
        <label class="row muted" title="A pair's distances in all geometries change by the same amount">
          <input type="checkbox" checked={is_paired} onChange={() => (is_paired.value = !is_paired.value)} />
          Move pairs together
        </label>
      )}
      <Button icon="restart" label="Reset the readings" onClick={() => show(start)} />
    </>
  );
  return (
    <Section title={is_cut ? `Readings for ${chosen?.name ?? "no target"}` : "Readings"} actions={actions}>
      <div class="readings">
        {shown.map((number) => {
          const sensor = sensors[number] as Sensor;
          return (
            <Slider
              key={sensor.name}
              sensor={sensor}
              is_blamed={blamed.has(number)}
              onMove={(to) => move(sensor, to)}
            />
          );
        })}
      </div>
      {shown.length === 0 && <p class="muted">No limit here depends on a reading.</p>}
      {refusal.value.length > 0 && <Diagnostics diagnostics={refusal.value} />}
    </Section>
  );
}
