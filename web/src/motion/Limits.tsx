import { useEffect, useRef } from "preact/hooks";

import type { InForce, Kind, PlotData } from "../api/motion";
import { reveal } from "../source/marks";
import { Badge, Diagnostics, Empty, Section, useAnswer } from "../ui";
import { TargetPlots } from "./Overview";
import { Plot } from "./Plot";
import { Sliders } from "./Sliders";
import { choose_target, model, number_of, reading_of, report, short, situation, target, witness } from "./state";

const kinds: Kind[] = ["absolute", "relative"];

/** Past this many, plots are drawn only for the readings that were changed or are to blame. */
const most_sensors = 12;

const in_force = (number: number, kind: Kind) =>
  situation.value.limits.find((limit) => limit.target === number && limit.kind === kind);

function Limit({ least }: { least?: InForce }) {
  if (!least) return <span class="faint">none</span>;
  const { limits, restrictions } = model.value;
  const is_out = least.value < 0 || (least.kind === "relative" && least.value > 1);
  const amount = `${short(least.value)} ${least.unit}`;
  return (
    <div class="row">
      <b class={is_out ? "out" : ""} title={`Exactly ${least.exactly}${is_out ? ", which is out of range" : ""}`}>
        {amount}
      </b>
      {least.limits.map((number) => {
        const { restriction = -1, place = null } = limits[number] ?? {};
        const name = restrictions[restriction]?.name ?? "";
        const is_blamed = witness.value?.restrictions.includes(restriction);
        return (
          <>
            <button class={`link ${is_blamed ? "blamed" : ""}`} title={name} onClick={() => reveal(place)}>
              {name}
            </button>
            {situation.value.held.includes(name) && (
              <Badge title="Its activation is false, but it has not been deactivated">held</Badge>
            )}
          </>
        );
      })}
    </div>
  );
}

function Table() {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    scroller.current?.querySelector("tr.chosen")?.scrollIntoView({ block: "nearest" });
  }, [target.value]);
  return (
    <div class="limits" ref={scroller}>
      <table aria-label="Limits in force">
        <thead>
          <tr>
            <th>Movement</th>
            <th>Absolute limit</th>
            <th>Relative limit</th>
          </tr>
        </thead>
        <tbody>
          {model.value.targets.map(
            ({ name, limits }, number) =>
              limits.length > 0 && (
                <tr key={name} class={number === target.value ? "chosen" : ""} onClick={() => choose_target(number)}>
                  <th scope="row">
                    <button aria-pressed={number === target.value}>{name}</button>
                  </th>
                  {kinds.map((kind) => (
                    <td>
                      <Limit least={in_force(number, kind)} />
                    </td>
                  ))}
                </tr>
              ),
          )}
        </tbody>
      </table>
    </div>
  );
}

/** Each holds the other readings where the sliders are. */
function LivePlots() {
  const { sensors, targets } = model.value;
  const { is_far, readings } = situation.value;
  const read = targets[target.value]?.sensors ?? [];
  const is_touched = (number: number) =>
    Number(witness.value?.sensors.includes(number) ?? (sensors[number]?.name ?? "") in readings);
  const shown = [...read].sort((a, b) => is_touched(b) - is_touched(a)).slice(0, most_sensors);
  const { answer = [], errors } = useAnswer<PlotData[]>("curves", {
    target: target.value,
    sensors: shown,
    is_far,
    readings,
  });
  const is_blamed = ({ sensor }: PlotData) =>
    Number(sensors[sensor]?.group.some((one) => witness.value?.sensors.includes(one)));
  if (errors) return <Diagnostics diagnostics={errors} />;
  if (read.length === 0) return <p class="muted">No limit on it changes with a reading.</p>;
  return (
    <>
      <div class="plots">
        {[...answer]
          .sort((a, b) => is_blamed(b) - is_blamed(a))
          .map((plot) => {
            const sensor = sensors[plot.sensor];
            const x = sensor ? number_of(reading_of(sensor, situation.value)) : 0;
            const now = { x, y: in_force(plot.target, plot.kind)?.value ?? null };
            return <Plot key={`${plot.kind} ${plot.sensor}`} plot={plot} now={now} />;
          })}
      </div>
      {shown.length < read.length && (
        <p class="muted">
          These are for {shown.length} of {read.length} readings. Move a slider to see its plots.
        </p>
      )}
    </>
  );
}

export function Limits() {
  const chosen = model.value.targets[target.value];
  if (!chosen) return <Empty title="Nothing is limited">Add a restriction with an effect, and save the file.</Empty>;
  return (
    <div class="motion">
      <Sliders />
      <Table />
      <Section title={chosen.name}>
        {situation.value.remarks.length > 0 && <Diagnostics diagnostics={situation.value.remarks} />}
        {report ? <TargetPlots target={target.value} /> : <LivePlots />}
      </Section>
    </div>
  );
}
