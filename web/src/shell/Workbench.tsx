import { effect, type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

import { SourcePane } from "../source/SourcePane";
import { from_address, keep_in_address } from "./address";
import { offered, type Tab, Tabs } from "./Tabs";

export type { Tab };

/** The ids of the tabs that are shown. Set one to go there. */
export const stage = signal(from_address("stage"));
export const panel = signal(from_address("panel"));
export const shows_source = signal(innerWidth >= 1000);

effect(() => keep_in_address("stage", stage.value));
effect(() => keep_in_address("panel", panel.value));

const source_width = signal(Math.round(innerWidth * 0.27));
const panel_width = signal(Math.max(304, Math.round(innerWidth * 0.22)));

/** `sign` says whether the pane grows when the divider goes right. */
function Divider({ width, sign, label }: { width: Signal<number>; sign: 1 | -1; label: string }) {
  const move = (by: number) => (width.value = Math.min(Math.max(width.value + sign * by, 220), innerWidth * 0.6));
  return (
    <div
      class="divider"
      role="separator"
      aria-orientation="vertical"
      aria-label={label}
      aria-valuenow={width.value}
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) {
          move(event.clientX - event.currentTarget.getBoundingClientRect().x);
        }
      }}
      onKeyDown={(event) => move({ ArrowLeft: -24, ArrowRight: 24 }[event.key] ?? 0)}
    />
  );
}

/** The source, the pictures with `footer` under them, and the panels, from left to right. */
export function Workbench(props: { stages: Tab[]; panels?: Tab[]; footer?: ComponentChildren }) {
  const panels = offered(props.panels ?? []);
  return (
    <div class="workbench">
      {shows_source.value && (
        <>
          <section class="pane" aria-label="Source" style={{ width: source_width.value }}>
            <SourcePane />
          </section>
          <Divider width={source_width} sign={1} label="Width of the source" />
        </>
      )}
      <section class="pane stage">
        <Tabs tabs={offered(props.stages)} chosen={stage} label="Pictures" />
        {props.footer}
      </section>
      {panels.length > 0 && (
        <>
          <Divider width={panel_width} sign={-1} label="Width of the panels" />
          <aside class="pane" style={{ width: panel_width.value }}>
            <Tabs tabs={panels} chosen={panel} label="Panels" />
          </aside>
        </>
      )}
    </div>
  );
}
