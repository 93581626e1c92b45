import { useComputed } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { GraphState } from "./GraphState";

interface Props {
  state: GraphState;
  name: string;
  svg: RefObject<SVGSVGElement>;
  onSelect: (id: string | null) => void;
  onActivate: (id: string) => void;
  children: ComponentChildren;
}

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const id_at = (event: Event) => (event.target as Element).closest("[data-id]")?.getAttribute("data-id") ?? null;
const is_on_fold = (event: Event) => (event.target as Element).closest("[data-fold]") !== null;

/** The window on a drawing, and what the pointer and the keys do in it. */
export function Canvas({ state, name, svg, onSelect, onActivate, children }: Props) {
  const { viewport } = state;
  const dragged = useRef(0);
  const transform = useComputed(() => {
    const { x, y, scale } = viewport.view.value;
    return `translate(${x} ${y}) scale(${scale})`;
  });

  useLayoutEffect(() => {
    const element = svg.current as SVGSVGElement;
    const measure = () => {
      viewport.window = { width: element.clientWidth, height: element.clientHeight };
      state.frame();
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element.parentElement as Element);
    measure();
    return () => observer.disconnect();
  }, []);

  function on_move(event: PointerEvent) {
    if (event.buttons !== 1) return;
    dragged.current += Math.hypot(event.movementX, event.movementY);
    if (dragged.current < 4) return;
    svg.current?.setPointerCapture(event.pointerId);
    viewport.pan(event.movementX, event.movementY);
  }

  function on_wheel(event: WheelEvent) {
    event.preventDefault();
    const { x, y } = (svg.current as SVGSVGElement).getBoundingClientRect();
    const factor = Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002));
    viewport.zoom(Math.min(Math.max(factor, 0.7), 1.4), { x: event.clientX - x, y: event.clientY - y });
  }

  function on_click(event: MouseEvent) {
    const id = id_at(event);
    if (dragged.current >= 4) return;
    if (id !== null && is_on_fold(event)) state.toggle(id);
    else onSelect(id);
  }

  function on_double_click(event: MouseEvent) {
    const id = id_at(event);
    if (id !== null && !is_on_fold(event)) onActivate(id);
  }

  function on_key(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, selected, scene] = [arrows[event.key], state.selected.value, state.scene.value];
    if (arrow && event.shiftKey) {
      viewport.pan(-60 * arrow[0], -60 * arrow[1]);
    } else if (arrow) {
      onSelect(state.neighbour(...arrow) ?? selected);
      state.show(state.selected.value ?? undefined);
    } else if (event.key === "+" || event.key === "=") viewport.zoom(1.25);
    else if (event.key === "-") viewport.zoom(0.8);
    else if (event.key === "0" && scene) viewport.fit(scene);
    else if (event.key === "Enter" && selected !== null) onActivate(selected);
    else if (event.key === "Escape") onSelect(null);
    else return;
    event.preventDefault();
  }

  return (
    <svg
      ref={svg}
      class="canvas"
      tabindex={0}
      role="application"
      aria-label={`${name}. Arrow keys select, Enter folds and unfolds, plus and minus zoom, and 0 fits.`}
      onPointerDown={() => (dragged.current = 0)}
      onPointerMove={on_move}
      onWheel={on_wheel}
      onClick={on_click}
      onDblClick={on_double_click}
      onKeyDown={on_key}
    >
      <g transform={transform}>{children}</g>
    </svg>
  );
}
