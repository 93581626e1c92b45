import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Snapshot, Successors } from "../api/behaviour";
import { Diagnostics, Spinner, useAnswer } from "../ui";
import { behaviour, snapshot_at, step } from "./run";
import { is_simulating, live_run, take } from "./simulation";
import { step_name } from "./wording";

type Offer = Successors["moves"][number];

/** With more moves than this there is a filter. */
const few = 12;

/** What tells a move from others with its label. */
function difference({ target, place }: Offer, rivals: Offer[]): string {
  const { variables, chart } = behaviour.value;
  const states = target.active.filter((state) => rivals.some((rival) => !rival.target.active.includes(state)));
  const names = states.map((state) => chart?.states[state]?.name);
  const values = target.values.flatMap((value, index) =>
    rivals.some((rival) => rival.target.values[index] !== value) ? [`${variables[index]?.name} = ${value}`] : [],
  );
  return [...names.slice(-2), ...values].slice(0, 3).join(", ") || (place ? `line ${place.line}` : "");
}

/** Whether a machine takes no transition for this input. */
const is_ignored = (move: Offer, from: Snapshot) =>
  move.direction === "input" &&
  move.transitions.length === 0 &&
  JSON.stringify([move.target.active, move.target.values]) === JSON.stringify([from.active, from.values]) &&
  (behaviour.value.chart !== null || move.target.key === from.key);

/** A button for each step that is possible where the run is looked at. */
export function Moves() {
  const filter = useSignal("");
  const list = useRef<HTMLDivElement>(null);
  const had_focus = useRef(false);
  const from = live_run.value && snapshot_at(live_run.value, step.value);
  const { answer, errors, is_waiting } = useAnswer<Successors>(
    "successors",
    from && { key: from.key, filter: filter.value },
  );
  const is_stale = is_waiting || !from || is_simulating.value;

  // The button that was pressed may be gone, and the keyboard should not have to find its way back.
  useLayoutEffect(() => {
    if (had_focus.current && document.activeElement === document.body) list.current?.querySelector("button")?.focus();
    had_focus.current = false;
  }, [answer]);

  if (errors) return <Diagnostics diagnostics={errors} />;
  if (!answer) return is_simulating.value || is_waiting ? <Spinner>Starting</Spinner> : null;
  const { moves, more } = answer;

  function choose({ label, choice }: Offer) {
    if (is_stale) return;
    had_focus.current = true;
    void take(label, choice);
  }

  return (
    <>
      {(moves.length > few || filter.value) && (
        <input
          type="search"
          class="filter"
          placeholder="Filter"
          aria-label="Filter the steps"
          value={filter.value}
          onInput={(event) => (filter.value = event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && moves[0] && choose(moves[0])}
        />
      )}
      <div class="moves" ref={list} aria-busy={is_stale}>
        {moves.map((move) => {
          const rivals = moves.filter((other) => other !== move && other.label === move.label);
          const ignored = from && !is_stale && is_ignored(move, from);
          return (
            <button
              key={`${move.choice} ${move.label}`}
              class={`move ${move.direction}${ignored ? " ignored" : ""}`}
              title={ignored ? "Input that takes no transition at once" : `${move.direction}: ${move.label}`}
              onClick={() => choose(move)}
            >
              {step_name(move)}
              {rivals.length > 0 && <small>{difference(move, rivals) || `choice ${move.choice + 1}`}</small>}
            </button>
          );
        })}
      </div>
      {more > 0 && <p class="muted">{more.toLocaleString("en")} more. Filter to find them.</p>}
      {moves.length === 0 && (
        <p class="muted">{filter.value ? "No step has that in its label." : "No step is possible here."}</p>
      )}
    </>
  );
}
