import { untracked, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

import { item_at, picked, reveal } from "../source/marks";
import { Button, Empty, Icon, Spinner } from "../ui";
import { Canvas } from "./Canvas";
import { Drawing } from "./Drawing";
import { export_svg } from "./export";
import { graph_state } from "./GraphState";
import type { Direction } from "./layout";
import { type GraphData, type Highlights, Outline } from "./model";
import "./graph.css";

export type { GraphData, GraphEdge, GraphNode, Highlights } from "./model";

interface Props {
  /** Names the exported file. The folds and the viewport are kept under it, so no two graphs on show may share it. */
  name: string;
  /** It is laid out again whenever it is another object, so make it in `useMemo`. */
  graph: GraphData;
  highlights?: Highlights;
  /** The first of these is kept in view. */
  focus?: string[];
  /** Without one, it takes the one that fits best. */
  direction?: Direction;
  /** Below this scale it shows a part of the graph rather than all. */
  least_scale?: number;
  onSelect?: (id: string) => void;
  /** By a double click or Enter. Without it, those fold and unfold. */
  onActivate?: (id: string) => void;
  /** More for the tool bar. */
  children?: ComponentChildren;
}

function NamedGraph({
  name,
  graph,
  highlights = {},
  focus = [],
  direction,
  least_scale = 0.5,
  onSelect,
  onActivate,
  children,
}: Props) {
  const state = graph_state(name);
  const svg = useRef<SVGSVGElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const query = useSignal("");

  state.focus = focus;
  state.viewport.legible = least_scale;
  useLayoutEffect(() => state.set_graph(new Outline(graph), direction), [graph, direction]);
  useEffect(() => state.show(focus[0]), [JSON.stringify(focus)]);
  const picked_before = useRef(picked.peek());
  useSignalEffect(() => {
    const item =
      picked.value &&
      picked.value !== picked_before.current &&
      item_at([...state.outline.items.values()], picked.value);
    if (item) untracked(() => state.go_to(item.id));
  });

  function select(id: string | null) {
    state.selected.value = id;
    if (id === null) return;
    reveal(state.outline.items.get(id)?.place ?? null);
    onSelect?.(id);
  }

  function matches(): string[] {
    const wanted = query.value.trim().toLowerCase();
    const items = wanted ? [...state.outline.items.values()] : [];
    return items
      .filter((item) => `${item.label ?? ""}\n${item.tooltip ?? ""}`.toLowerCase().includes(wanted))
      .map((item) => item.id);
  }

  function on_search_key(event: KeyboardEvent) {
    const all = matches();
    const at = all.indexOf(state.selected.value ?? "");
    const next = all.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % all.length);
    if (event.key !== "Enter" || next === undefined) return;
    state.go_to(next);
    reveal(state.outline.items.get(next)?.place ?? null);
  }

  function on_key(event: KeyboardEvent) {
    if (event.key !== "/" || event.target === search.current) return;
    event.preventDefault();
    search.current?.select();
  }

  const { outline, viewport } = state;
  const scene = state.scene.value;
  const found = matches();
  const searched = Object.fromEntries(
    found
      .flatMap((id) => [...outline.covers(id).filter((box) => state.folded.value.has(box)), id])
      .map((id) => [id, "found"]),
  );
  const boxes = [...outline.children.keys()].filter((id) => id !== null);
  const has_folds = state.folded.value.size > 0;
  const save = () => scene && export_svg(svg.current?.firstChild as SVGElement, scene.width, scene.height, name);
  return (
    <div class="graph" aria-busy={state.is_busy.value} onKeyDown={on_key}>
      <div class="toolbar">
        <label class="search">
          <Icon name="search" />
          <input
            ref={search}
            type="search"
            placeholder="Find"
            aria-label="Find in the picture"
            onInput={(event) => (query.value = event.currentTarget.value)}
            onKeyDown={on_search_key}
          />
        </label>
        {query.value.trim() && <span class="muted">{found.length || "None"} found</span>}
        {children}
        <span class="spacer" />
        {boxes.length > 0 && (
          <Button
            icon={has_folds ? "unfold" : "fold"}
            label={has_folds ? "Unfold all" : "Fold all"}
            onClick={() => state.set_folds(has_folds ? [] : boxes)}
          />
        )}
        <Button icon="minus" label="Zoom out" onClick={() => viewport.zoom(0.8)} />
        <Button icon="plus" label="Zoom in" onClick={() => viewport.zoom(1.25)} />
        <Button icon="fit" label="Fit" onClick={() => scene && viewport.fit(scene)} />
        <Button icon="download" label="Export as SVG" disabled={!scene} onClick={save} />
      </div>
      <div class="window">
        <Canvas
          state={state}
          name={name}
          svg={svg}
          onSelect={select}
          onActivate={onActivate ?? ((id) => state.toggle(id))}
        >
          {scene && (
            <Drawing
              scene={scene}
              outline={outline}
              marks={[highlights, searched, { [state.selected.value ?? ""]: "selected" }]}
            />
          )}
        </Canvas>
        {state.is_busy.value && <Spinner fills>Arranging</Spinner>}
        {state.failure.value !== null && (
          <Empty icon="warning" title="This cannot be arranged">
            {state.failure.value}
          </Empty>
        )}
      </div>
    </div>
  );
}

/** Nested boxes and labelled edges, to pan, zoom, fold, search and export. It fills a flex container. */
export const Graph = (props: Props) => <NamedGraph key={props.name} {...props} />;
