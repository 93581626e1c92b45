import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";

import type { Run } from "../api/behaviour";
import { behaviour, file_stem, go_to_step, run, step } from "../behaviour/run";
import { export_svg } from "../graph/export";
import { backend } from "../shell/session";
import { Button, Empty, Notice } from "../ui";
import { showing } from "./playing";
import { components_of, frame, type Line, lines_of, taking_part } from "./sequence";
import { character_width, line_height, longest_label, longest_own_label, Pill, SequenceLine } from "./SequenceLine";
import { shortened } from "./wording";

/** So many lines are drawn at a time. */
const page_size = 300;
const few_components = 6;
const most_components = 40;
const head_height = 36;
const wants_components = signal<boolean | null>(null);

const text_width = (texts: string[], most: number) =>
  Math.min(most, Math.max(0, ...texts.map((text) => text.length))) * character_width;

function geometry_of(lines: Line[], names: string[], has_frame: boolean) {
  const labels = (...kinds: string[]) =>
    lines.flatMap((line) => ("label" in line && kinds.includes(line.kind) ? line.label : []));
  const pills = lines.flatMap((line) => (line.kind === "states" ? line.entered.map(([, text]) => text) : []));
  const room = has_frame ? 20 : 40;
  const gap = Math.max(text_width([...names.slice(1), ...pills], room) + 30, 84);
  const first = 64 + Math.max(text_width(labels("input", "output", "wrong"), longest_label) + 28, 110);
  const x_of = (lifeline: number) =>
    lifeline === 0 ? 64 : lifeline === frame ? first - 8 : first + gap * (lifeline - (has_frame ? 0.5 : 0.75));
  const own = lines.map((line) =>
    line.kind === "internal"
      ? x_of(Math.min(line.from, ...line.to)) + 20 + text_width([line.label], longest_own_label)
      : 0,
  );
  const edge = Math.max(x_of(names.length - 1) + gap / 2, ...own) + 8;
  const notes = text_width(
    lines.map(({ changes = [] }) => changes.join(", ")),
    40,
  );
  return { x_of, room, edge, width: edge + notes + 24 };
}

function Chart({ shown }: { shown: Run }) {
  const model = behaviour.value;
  const { ending, wrong_answer } = showing.value ?? {};
  const components = useMemo(() => {
    const all = components_of(model);
    return all.names.length > few_components ? taking_part(all, model, shown) : all;
  }, [model, shown]);
  const can_split = components.names.length > 1 && components.names.length <= most_components;
  const is_split = can_split && (wants_components.value ?? components.names.length <= few_components);
  const all = useMemo(() => {
    const lines = lines_of(model, shown, is_split ? components : null);
    const wrong = { step: shown.steps.length, kind: "wrong", from: is_split ? frame : 1, to: [0] } as const;
    return wrong_answer === undefined ? lines : [...lines, { ...wrong, to: [0], label: `✕ ${wrong_answer}` }];
  }, [model, shown, is_split, wrong_answer]);

  const present = all.findLastIndex((line) => line.step <= step.value);
  const first = Math.floor(Math.max(present, 0) / page_size) * page_size;
  const lines = all.slice(first, first + page_size);
  const names = ["Environment", ...(is_split ? components.names : [file_stem.value])];
  const { x_of, room, edge, width } = geometry_of(lines, names, is_split);

  const { loop, steps } = shown;
  const loop_at = loop === null || loop === steps.length ? -1 : lines.findIndex((line) => line.step > loop);
  const y_of = (index: number) => head_height + index * line_height + (loop_at >= 0 && index >= loop_at ? 30 : 0);
  const height = y_of(lines.length) + 20;

  const picture = useRef<SVGGElement>(null);
  useEffect(() => {
    [...(picture.current?.querySelectorAll(".present") ?? [])]
      .at(-1)
      ?.scrollIntoView({ block: "nearest", inline: "start" });
  }, [present, shown]);

  function on_key(event: KeyboardEvent) {
    const earlier = all.findLast((line) => line.step < (all[present]?.step ?? 0))?.step ?? 0;
    const later = all[present + 1]?.step ?? steps.length;
    const wanted = { ArrowUp: earlier, ArrowDown: later, Home: 0, End: steps.length }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    go_to_step(wanted);
  }

  const fitted = { width: `clamp(${width * 0.8}px, 100%, ${width}px)` };
  const heads = names.map((name, at) => <Pill key={at} x={x_of(at)} text={name} most={room} look="lifeline-name" />);
  return (
    <div class="graph">
      <div class="toolbar">
        {can_split && (
          <label>
            <input type="checkbox" checked={is_split} onChange={() => (wants_components.value = !is_split)} />
            Components
          </label>
        )}
        {all.length > page_size && (
          <span class="muted">
            Lines {first + 1} to {first + lines.length} of {all.length}; the time line leads to the others
          </span>
        )}
        <span class="spacer" />
        <Button
          icon="download"
          label="Export as SVG"
          onClick={() => picture.current && export_svg(picture.current, width, height, `${file_stem.value}-sequence`)}
        />
      </div>
      <div class="sequence" role="group" aria-label="Sequence chart" tabIndex={0} onKeyDown={on_key}>
        <svg class="heads" viewBox={`0 0 ${width} ${head_height - 8}`} style={fitted} aria-hidden="true">
          {heads}
        </svg>
        <svg viewBox={`0 0 ${width} ${height}`} style={fitted}>
          <g ref={picture}>
            {is_split && (
              <rect class="frame" x={x_of(frame)} y={30} width={edge - x_of(frame)} height={height - 34} rx={8} />
            )}
            {names.map((_, at) => (
              <path key={at} class="lifeline" d={`M${x_of(at)} 24V${height - 8}`} />
            ))}
            {heads}
            {loop_at >= 0 && (
              <g class="repeat" transform={`translate(16 ${y_of(loop_at) - 24})`}>
                <rect width={width - 24} height={y_of(lines.length) - y_of(loop_at) + 30} rx={6} />
                <path d="M0 6q0-6 6-6h92v12l-8 8H0z" />
                <text x={8} y={14}>
                  loop for ever
                </text>
              </g>
            )}
            {lines.map((line, index) => (
              <g
                key={index}
                class={`line ${line.step === all[present]?.step ? "present" : line.step > step.value ? "ahead" : ""}`}
                transform={`translate(0 ${y_of(index)})`}
                onClick={() => go_to_step(line.step)}
              >
                <rect class="grip" width={width} height={line_height} />
                <SequenceLine line={line} x_of={x_of} room={room} />
                {!!line.changes?.length && (
                  <text class="changes" x={edge + 10} y={19}>
                    <title>{line.changes.join("\n")}</title>
                    {shortened(line.changes.join(", "), 40)}
                  </text>
                )}
              </g>
            ))}
          </g>
        </svg>
      </div>
      {ending && (
        <div class="ending">
          <Notice>{ending}</Notice>
        </div>
      )}
    </div>
  );
}

export function SequenceChart() {
  const shown = run.value;
  if (shown && (shown.steps.length > 0 || showing.value)) return <Chart shown={shown} />;
  return (
    <Empty title="No steps to show">
      {backend.isLive
        ? "Take a step under Simulation, or open a property that has a counterexample."
        : "This result has no run."}
    </Empty>
  );
}
