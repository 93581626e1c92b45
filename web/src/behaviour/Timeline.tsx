import { useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { Move, Run } from "../api/behaviour";
import { Badge, Button, Icon } from "../ui";
import { go_to_step, is_micro, next_stop, previous_stop, run, run_title, step, stops } from "./run";
import { step_name } from "./wording";

/** The steps `from` up to `to` of a run. */
interface Stretch {
  from: number;
  to: number;
}

/** So many stretches on either side of the present one are in the document. */
const reach = 40;
const most_names = 6;

/** Ticks in a row are added up, and silent steps are left out unless there is nothing else. */
function names_of(moves: Move[], is_start: boolean): { name: string; direction: string }[] {
  const told = moves.filter((move) => move.label !== "tau");
  const ticks = told.filter((move) => move.direction === "time");
  const names = (told.length > 0 || is_start ? told : moves.slice(0, 1))
    .filter((move) => move.direction !== "time" || move === ticks[0])
    .map((move) => ({ name: step_name(move, ticks.length), direction: move.direction }));
  if (names.length <= most_names) return names;
  return [...names.slice(0, most_names - 1), { name: `${names.length - most_names + 1} more`, direction: "internal" }];
}

const step_back = () => Math.min(Math.max(previous_stop.value, stops.value[0] ?? 0), step.value);

function Strip({ shown }: { shown: Run }) {
  const strip = useRef<HTMLOListElement>(null);
  const { loop, steps } = shown;
  const stretches = useMemo(() => {
    const ends = [...new Set([...stops.value, loop ?? steps.length])].sort((a, b) => a - b);
    return ends.map((to, index): Stretch => ({ from: ends[index - 1] ?? 0, to }));
  }, [stops.value, loop]);
  const present = stretches.findIndex(({ to }) => to >= step.value);

  useLayoutEffect(() => {
    const current = strip.current?.querySelector<HTMLElement>("[aria-current=step]");
    current?.scrollIntoView({ inline: "nearest", block: "nearest" });
    if (strip.current?.contains(document.activeElement)) current?.focus();
  }, [present, shown]);

  function on_key(event: KeyboardEvent) {
    const wanted = { ArrowLeft: step_back(), ArrowRight: next_stop.value, Home: stops.value[0], End: steps.length }[
      event.key
    ];
    if (wanted === undefined) return;
    event.preventDefault();
    go_to_step(wanted);
  }

  return (
    <ol class="strip" ref={strip} onKeyDown={on_key}>
      {stretches.slice(Math.max(present - reach, 0), present + reach).map(({ from, to }) => {
        const is_present = to === stretches[present]?.to;
        const is_looping = loop !== null && from >= loop && to > from;
        return (
          <li key={to} class={`${is_looping ? "looping" : ""} ${from >= step.value && !is_present ? "ahead" : ""}`}>
            {is_looping && from === loop && (
              <span class="loop" title="These steps repeat for ever">
                <Icon name="loop" /> loop
              </span>
            )}
            <button aria-current={is_present && "step"} tabIndex={is_present ? 0 : -1} onClick={() => go_to_step(to)}>
              {to === stretches[0]?.to && <span class="internal">start</span>}
              {names_of(steps.slice(from, to), to === stretches[0]?.to).map(({ name, direction }) => (
                <span class={direction}>{name}</span>
              ))}
            </button>
          </li>
        );
      })}
    </ol>
  );
}

/** The run on show, to step through and to play. */
export function Timeline() {
  const playing = useSignal<Run | null>(null);
  useSignalEffect(() => {
    if (!playing.value) return;
    const { loop, steps } = playing.value;
    const after_loop = loop !== null && loop < steps.length ? stops.value.find((stop) => stop > loop) : undefined;
    const next = playing.value === run.value ? (next_stop.value ?? after_loop) : undefined;
    const timer =
      next === undefined ? setTimeout(() => (playing.value = null)) : setInterval(() => go_to_step(next), 700);
    return () => clearTimeout(timer);
  });

  const shown = run.value;
  if (!shown) return null;
  const { length } = shown.steps;

  function play_or_pause() {
    if (!playing.value && step.value === length) go_to_step(stops.value[0] ?? 0);
    playing.value = playing.value ? null : shown;
  }

  return (
    <section class="timeline" aria-label="Time line">
      <div class="row">
        <Button icon="first" label="To the start" onClick={() => go_to_step(stops.value[0] ?? 0)} />
        <Button icon="back" label="Step back" onClick={() => go_to_step(step_back())} />
        <Button
          icon={playing.value ? "pause" : "play"}
          label={playing.value ? "Pause" : "Play"}
          disabled={length === 0}
          onClick={play_or_pause}
        />
        <Button icon="forward" label="Step forward" onClick={() => go_to_step(next_stop.value ?? length)} />
        <Button icon="last" label="To the end" onClick={() => go_to_step(length)} />
        <span class="position muted" role="status">
          Step {step.value} of {length}
        </span>
        {run_title.value !== null && (
          <Badge tone="accent" title={run_title.value}>
            {run_title.value}
          </Badge>
        )}
        <span class="spacer">
          {stops.value.length > reach && (
            <input
              type="range"
              aria-label="Step"
              max={length}
              value={step.value}
              onInput={(event) => go_to_step(event.currentTarget.valueAsNumber)}
            />
          )}
        </span>
        <div class="switch" role="group" aria-label="Size of a step">
          <button
            aria-pressed={!is_micro.value}
            title="An input with all that it sets off"
            onClick={() => (is_micro.value = false)}
          >
            Macro
          </button>
          <button aria-pressed={is_micro.value} title="One step at a time" onClick={() => (is_micro.value = true)}>
            Micro
          </button>
        </div>
      </div>
      <Strip shown={shown} />
    </section>
  );
}
