import { useEffect, useRef } from "preact/hooks";

import type { Verdict } from "../api/common";
import type { Check, Menu, Parameters, PropertyResult } from "../api/results";
import { semantics } from "../shell/session";
import { Button, Diagnostics, Icon, Section, Spinner } from "../ui";
import { other_check, own_check, wants_verdicts } from "./checks";
import { Difference } from "./Difference";
import { attempt, choose, chosen_menu, comparison, difference, own_menu, wants_menu } from "./menu";
import { TaskStatus, VerdictBadge } from "./parts";
import { counted } from "./wording";

function Choices({ own, chosen }: { own: Menu; chosen: Parameters }) {
  const set = (name: string, value: string) =>
    void choose({ ...chosen, values: { ...chosen.values, [name]: value } }, own);
  const parameters = [
    ...own.parameters.filter(({ choices }) => choices.length > 1),
    ...own.parameters.filter(({ choices }) => choices.length === 0),
  ];
  return (
    <>
      <label class="parameter">
        Preset
        <select
          value={chosen.preset}
          onChange={(event) => void choose(own.presets[event.currentTarget.selectedIndex] ?? chosen, own)}
        >
          {own.presets.map(({ preset }) => (
            <option key={preset}>{preset}</option>
          ))}
        </select>
      </label>
      <div class="parameters" role="group" aria-label="Parameters">
        {parameters.map(({ name, choices }) => {
          const [value = "", usual] = [chosen.values[name], own.chosen.values[name]];
          const shared = {
            "aria-label": name,
            onChange: (event: Event) => set(name, (event.target as HTMLInputElement).value),
          };
          return (
            <label
              key={name}
              class={`parameter mono ${value === usual ? "" : "changed"}`}
              title={`The model's own: ${usual}`}
            >
              {name}
              {choices.length === 0 ? (
                <input key={value} defaultValue={value} spellcheck={false} {...shared} />
              ) : (
                <select value={value} {...shared}>
                  {choices.map((choice) => (
                    <option key={choice}>{choice}</option>
                  ))}
                </select>
              )}
            </label>
          );
        })}
      </div>
    </>
  );
}

/** A property that every check includes is left out when it passes, and so are those of a file with errors. */
const unlisted = ({ diagnostics }: Check): Verdict =>
  diagnostics.some(({ severity }) => severity === "error") ? "inconclusive" : "pass";

function VerdictChanges() {
  const [before, after] = [own_check.now.value, other_check.now.value];
  const waiting = [other_check, own_check].find((task) => task.now.value?.status !== "done");
  const checks = before?.answer && after?.answer ? [before.answer, after.answer] : [];
  const identity = ({ name, place }: PropertyResult) => JSON.stringify([name, place?.file]);
  const all = new Map(checks.flatMap(({ results }) => results.map((one) => [identity(one), one.name] as const)));
  const rows = [...all].map(([id, name]) => {
    const [old, fresh] = checks.map(
      (check) => check.results.find((one) => identity(one) === id)?.verdict ?? unlisted(check),
    );
    return { id, name, old: old ?? "inconclusive", fresh: fresh ?? "inconclusive" };
  });
  const is_running = [before, after].some((one) => one?.status === "running");
  const is_open = ({ old, fresh }: (typeof rows)[number]) => old === "inconclusive" || fresh === "inconclusive";
  const told = rows.filter((row) => (is_open(row) ? !is_running : row.old !== row.fresh));
  const same = rows.filter((row) => !is_open(row) && row.old === row.fresh).length;
  return (
    <Section title="Verdicts that change">
      <div class="stack">
        {waiting && <TaskStatus task={waiting} doing="Checking" />}
        {told.map(({ id, name, old, fresh }) => (
          <div key={id} class="row change">
            <span class="name" title={name}>
              {name}
            </span>
            <VerdictBadge verdict={old} />
            <Icon name="forward" />
            <VerdictBadge verdict={fresh} />
          </div>
        ))}
        {same > 0 && <p class="muted">{counted(same, "verdict")} unchanged.</p>}
      </div>
    </Section>
  );
}

export function Semantics() {
  useEffect(() => void (wants_menu.value = wants_verdicts.value = true), []);
  // The menu stays while it is asked for again, so that it keeps the focus.
  const kept = useRef<{ own?: Menu; chosen?: Parameters }>({}).current;
  kept.own = own_menu.now.value?.answer ?? kept.own;
  const in_force = semantics.value === null ? kept.own : chosen_menu.now.value?.answer;
  kept.chosen = attempt.value?.wanted ?? in_force?.chosen ?? kept.chosen;
  const { own, chosen } = kept;
  const errors = attempt.value?.errors ?? own_menu.now.value?.errors ?? [];
  const reset = () => (attempt.value = semantics.value = null);
  return (
    <>
      <Section
        title="Semantics"
        actions={
          <Button look="quiet" icon="restart" disabled={semantics.value === null && !attempt.value} onClick={reset}>
            The model's own
          </Button>
        }
      >
        <div class="stack">
          {own && chosen ? <Choices own={own} chosen={chosen} /> : errors.length === 0 && <Spinner>Loading</Spinner>}
          {errors.length > 0 && <Diagnostics diagnostics={errors} />}
          {errors.length > 0 && attempt.value && <p class="muted">This choice is not in force.</p>}
          {semantics.value === null && errors.length === 0 && (
            <p class="muted">
              Change the preset or a parameter, to see which verdicts change and the first run that differs.
            </p>
          )}
        </div>
      </Section>
      {semantics.value !== null && (
        <>
          <VerdictChanges />
          <Section title="The first run that differs">
            <div class="stack">
              <TaskStatus task={difference} doing="Comparing" />
              {comparison.value && <Difference comparison={comparison.value} />}
            </div>
          </Section>
        </>
      )}
    </>
  );
}
