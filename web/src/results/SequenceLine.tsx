import type { Line } from "./sequence";
import { shortened } from "./wording";

export const line_height = 28;
/** An estimate, at the chart's size of type. */
export const character_width = 6.4;
export const longest_label = 36;
/** Of a step within the model. */
export const longest_own_label = 24;

export function Pill({ x, text, most, look }: { x: number; text: string; most: number; look: string }) {
  const shown = shortened(text, most);
  const width = shown.length * character_width + 20;
  return (
    <g class={look}>
      <title>{text}</title>
      <rect x={x - width / 2} y={4} width={width} height={20} rx={look === "lifeline-name" ? 5 : 10} />
      <text x={x} y={18} text-anchor="middle">
        {shown}
      </text>
    </g>
  );
}

function Arrow({ from, to }: { from: number; to: number }) {
  const y = from === to ? 22 : 20;
  const back = to > from ? -7 : 7;
  return (
    <>
      <path class="shaft" d={from === to ? `M${from} 8h20V${y}H${to}` : `M${from} ${y}H${to}`} />
      <path class="tip" d={`M${to} ${y}l${back} -3.5v7z`} />
    </>
  );
}

/** `x_of` places a lifeline, and a name on one has `room` characters. */
export function SequenceLine({ line, x_of, room }: { line: Line; x_of: (lifeline: number) => number; room: number }) {
  if (line.kind === "time") return <Pill x={(x_of(0) + x_of(1)) / 2} text={line.label} most={room} look="delay" />;
  if (line.kind === "states") {
    return (
      <>
        {line.entered.map(([lifeline, names]) => (
          <Pill key={lifeline} x={x_of(lifeline)} text={names} most={room} look="entered" />
        ))}
      </>
    );
  }
  const from = x_of(line.from);
  const ends = line.to.map(x_of);
  const is_own = ends[0] === from;
  return (
    <g class={`message ${line.kind}`}>
      <title>{line.label}</title>
      {ends.map((to) => (
        <Arrow key={to} from={from} to={to} />
      ))}
      <text x={Math.min(from, ...ends) + (is_own ? 26 : 12)} y={is_own ? 19 : 14}>
        {shortened(line.label, line.kind === "internal" ? longest_own_label : longest_label)}
      </text>
    </g>
  );
}
