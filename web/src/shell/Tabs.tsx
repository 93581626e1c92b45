import type { Signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";

export interface Tab {
  id: string;
  title: string;
  View: ComponentType;
  /** Whether it is offered now. It may read signals. */
  applies?: () => boolean;
}

export const offered = (tabs: Tab[]) => tabs.filter((tab) => tab.applies?.() ?? true);

/** A view is mounted when it is first shown and then stays, so it keeps its state and its work goes on. */
export function Tabs({ tabs, chosen, label }: { tabs: Tab[]; chosen: Signal<string | null>; label: string }) {
  const current = tabs.find((tab) => tab.id === chosen.value) ?? tabs[0];
  const visited = useRef(new Set<string | undefined>()).current.add(current?.id);

  function on_key(event: KeyboardEvent, index: number) {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = offset && tabs.at((index + offset) % tabs.length);
    if (!next) return;
    chosen.value = next.id;
    document.getElementById(`tab-${next.id}`)?.focus();
  }

  return (
    <>
      <div class="tabs" role="tablist" aria-label={label}>
        {tabs.map((tab, index) => (
          <button
            key={tab.id}
            id={`tab-${tab.id}`}
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => (chosen.value = tab.id)}
            onKeyDown={(event) => on_key(event, index)}
          >
            {tab.title}
          </button>
        ))}
      </div>
      {tabs
        .filter((tab) => visited.has(tab.id))
        .map(({ id, View }) => (
          <div key={id} class="tab-view" role="tabpanel" aria-labelledby={`tab-${id}`} hidden={id !== current?.id}>
            <View />
          </div>
        ))}
    </>
  );
}
