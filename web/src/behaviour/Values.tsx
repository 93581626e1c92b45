import { useSignal } from "@preact/signals";

import { reveal } from "../source/marks";
import { Section } from "../ui";
import { behaviour, earlier_snapshot, is_idle_bookkeeping, is_micro, snapshot } from "./run";

const most_rows = 200;

/** The variables where the run is looked at, with what the last step has changed. */
export function Values() {
  const filter = useSignal("");
  const { variables } = behaviour.value;
  if (!snapshot.value || variables.length === 0) return null;
  const [now, before] = [snapshot.value.values, earlier_snapshot.value?.values ?? []];
  const rows = variables
    .map((variable, index) => ({ ...variable, value: now[index], old: before[index] }))
    .filter(({ value }, index) => is_micro.value || !is_idle_bookkeeping(index, value))
    .filter(({ name }) => name.toLowerCase().includes(filter.value.toLowerCase()));
  if (rows.length === 0 && !filter.value) return null;
  const shown = rows.filter(({ value, old }, index) => index < most_rows || value !== old);
  return (
    <Section title="Variables">
      {variables.length > 20 && (
        <input
          type="search"
          class="filter"
          placeholder="Filter"
          aria-label="Filter the variables"
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
      )}
      <dl class="values mono">
        {shown.map(({ name, place, value, old }) => (
          <div key={name} class={value === old ? "" : "changed"}>
            <dt>
              {place ? (
                <button class="link" onClick={() => reveal(place)}>
                  {name}
                </button>
              ) : (
                name
              )}
            </dt>
            <dd>
              {value !== old && <del>{old}</del>}
              <span>{value}</span>
            </dd>
          </div>
        ))}
      </dl>
      {shown.length < rows.length && <p class="muted">{rows.length - shown.length} more are unchanged.</p>}
    </Section>
  );
}
