import { useRef } from "preact/hooks";

import type { PlotData, PlotPoint } from "../api/motion";
import { export_svg } from "../graph/export";
import { stage } from "../shell/Workbench";
import { reveal } from "../source/marks";
import { Button } from "../ui";
import { type Axis, axis_for } from "./axis";
import { model, short, show_violation } from "./state";

const [width, height] = [300, 168];
const [left, right, top, bottom] = [34, 286, 32, 132];
const colours = 6;

const with_unit = (name: string, unit: string) => (unit ? `${name}, ${unit}` : name);

/** A stretch for each limit that gives the minimum. It runs on to the next one. */
function stretches(points: PlotPoint[]): { limit: number; points: PlotPoint[] }[] {
  const all: ReturnType<typeof stretches> = [];
  for (const [index, point] of points.entries()) {
    const before = points[index - 1];
    if (point.y === null) continue;
    const is_joined = before !== undefined && before.y !== null;
    if (is_joined) all.at(-1)?.points.push(point);
    if (!is_joined || before.limit !== point.limit) all.push({ limit: point.limit, points: [point, point] });
  }
  return all;
}

function Frame({ plot, x, y, label }: { plot: PlotData; x: Axis; y: Axis; label: string }) {
  const shade = (from: number, to: number) => (
    <rect class="out" x={left} y={from} width={right - left} height={to - from} />
  );
  const lines = [
    ...x.ticks.map((tick) => `M${x.at(tick)} ${top}V${bottom}`),
    ...y.ticks.map((tick) => `M${left} ${y.at(tick)}H${right}`),
  ];
  return (
    <>
      {shade(y.at(0), bottom)}
      {plot.kind === "relative" && shade(top, y.at(1))}
      <path class="grid" d={lines.join("")} />
      {x.ticks.map((tick) => (
        <text x={x.at(tick)} y={bottom + 14} text-anchor="middle">
          {short(tick)}
        </text>
      ))}
      <text class="axis" x={(left + right) / 2} y={bottom + 30} text-anchor="middle">
        {label}
      </text>
      {y.ticks.map((tick) => (
        <text x={left - 5} y={y.at(tick) + 3.5} text-anchor="end">
          {short(tick)}
        </text>
      ))}
      <text class="heading" y="18">
        {with_unit(plot.kind === "absolute" ? "Absolute limit" : "Relative limit", plot.unit)}
      </text>
    </>
  );
}

/** Each number stands off its point, towards the middle, and clear of the earlier ones. */
function Marks({ plot, x, y }: { plot: PlotData; x: Axis; y: Axis }) {
  const room = 18;
  const taken: [number, number][] = [];
  const marks = plot.marks.map((mark) => {
    const [at_x, at_y] = [x.at(mark.x), y.at(mark.y ?? 0)];
    const stride = at_x < (left + right) / 2 ? room : -room;
    const down = at_y + (at_y > (top + bottom) / 2 ? -room : room) * 1.25;
    let across = at_x + stride * 0.75;
    while (taken.some((other) => Math.hypot(other[0] - across, other[1] - down) < room - 1)) across += stride;
    taken.push([across, down]);
    const go = () => {
      stage.value = "limits";
      show_violation(mark.violation);
    };
    return (
      <g class="mark">
        <path d={`M${at_x} ${at_y}L${across} ${down}`} />
        <circle cx={at_x} cy={at_y} r="2.5" />
        <g
          role="button"
          aria-label={`Violation ${mark.violation + 1}`}
          tabindex={0}
          onClick={go}
          onKeyDown={(event) => event.key === "Enter" && go()}
        >
          <circle cx={across} cy={down} r="8" />
          <text x={across} y={down + 3.5} text-anchor="middle">
            {mark.violation + 1}
          </text>
        </g>
      </g>
    );
  });
  return <>{marks.reverse()}</>;
}

/** The limit in force against one reading. `now` is where the sliders are. */
export function Plot({ plot, now }: { plot: PlotData; now?: { x: number; y: number | null } }) {
  const drawing = useRef<SVGGElement>(null);
  const { sensors, limits, restrictions, targets } = model.value;
  const { name = "", unit = "" } = sensors[plot.sensor] ?? {};
  const heights = [...plot.falling, ...plot.rising, ...plot.marks, { y: now?.y }].map((point) => point.y ?? 0);
  const readings = plot.falling.map((point) => point.x);
  const x = axis_for(readings, left, right, false);
  const y = axis_for([0, plot.kind === "relative" ? 1 : 0, ...heights], bottom, top, true);

  const owner_of = (limit: number) => limits[limit]?.restriction ?? -1;
  const [falling, rising] = [stretches(plot.falling), stretches(plot.rising)];
  const owners = [...new Set([...falling, ...rising].map(({ limit }) => owner_of(limit)))];
  // A restriction has one colour in all plots of a target, if there are enough.
  const rivals = [...new Set(targets[plot.target]?.limits.map(owner_of))];
  const colour = (owner: number) => `series-${(rivals.length <= colours ? rivals : owners).indexOf(owner) % colours}`;
  const curve = (all: typeof falling, style: string) =>
    all.map(({ limit, points }) => (
      <polyline
        class={`${colour(owner_of(limit))} ${style}`}
        points={points.map((point) => `${x.at(point.x).toFixed(1)},${y.at(point.y ?? 0).toFixed(1)}`).join(" ")}
      >
        <title>{restrictions[owner_of(limit)]?.name}</title>
      </polyline>
    ));
  const save = () => drawing.current && export_svg(drawing.current, width, height, `${plot.kind} ${name}`);

  return (
    <figure class="plot">
      <Button icon="download" label="Export as SVG" onClick={save} />
      <svg viewBox={`0 0 ${width} ${height}`} role="group" aria-label={`${plot.kind} limit against ${name}`}>
        <g ref={drawing}>
          <Frame plot={plot} x={x} y={y} label={with_unit(name, unit)} />
          {curve(rising, "back")}
          {curve(falling, "")}
          {owners.length === 0 && (
            <text x={(left + right) / 2} y={(top + bottom) / 2 - 4} text-anchor="middle">
              No limit at any value
            </text>
          )}
          {now && <path class="now" d={`M${x.at(now.x)} ${top}V${bottom}`} />}
          {now && now.y !== null && <circle class="now" cx={x.at(now.x)} cy={y.at(now.y)} r="4" />}
          <Marks plot={plot} x={x} y={y} />
        </g>
      </svg>
      <figcaption>
        {owners.map((owner) => (
          <button class="link" onClick={() => reveal(restrictions[owner]?.place ?? null)}>
            <i class={colour(owner)} />
            {restrictions[owner]?.name}
          </button>
        ))}
        {rising.length > 0 && (
          <span>
            <i class="back" />
            on the way back up
          </span>
        )}
        {plot.others && !now && <p>with {plot.others}</p>}
      </figcaption>
    </figure>
  );
}
