import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import type { Highlights, Outline } from "./model";
import { type Arrow, type Box, line_height, type Point, type Scene, type TextLine, title_height } from "./scene";

const towards = (from: Point, to: Point, most: number): string => {
  const share = Math.min(most / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.5);
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
};

function rounded_path(points: Point[]): string {
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${towards(point, before, 3)}`;
    return `L${towards(point, before, 7)}Q${point.x} ${point.y} ${towards(point, after, 7)}`;
  });
  return parts.join("");
}

function Head({ points }: { points: Point[] }) {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return null;
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return <path class="head" d="M0 0L-7 -3.5V3.5z" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />;
}

function Heading({ box }: { box: Box }) {
  const { node, fold, title, lines, width } = box;
  const is_centred = fold === "none" && lines.length === 0;
  const y = (node.shape === "circle" ? box.height : title_height) / 2 + 4;
  return (
    <>
      <text
        class="name"
        x={is_centred ? width / 2 : fold === "none" ? 12 : 26}
        y={y}
        text-anchor={is_centred ? "middle" : "start"}
      >
        {title}
        {node.tag && (
          <tspan class="tag" dx={title ? 8 : 0}>
            {node.tag}
          </tspan>
        )}
      </text>
      {fold !== "none" && (
        <g class="fold" data-fold>
          <title>{fold === "open" ? "Fold" : "Unfold"}</title>
          <rect x="3" y="4" width="22" height="22" rx="5" />
          <path d={fold === "open" ? "M10 13l4 4 4-4" : "M12 11l4 4-4 4"} />
        </g>
      )}
    </>
  );
}

/** Holds no state and no handlers: `data-id` tells the graph what was clicked. */
export function Drawing({ scene, outline, marks }: { scene: Scene; outline: Outline; marks: Highlights[] }) {
  const drawn = useMemo(() => new Map<Box | Arrow, { look: string; element: VNode }>(), [scene, outline]);
  const classes = (id: string) =>
    [outline.items.get(id)?.class, ...marks.map((set) => (Object.hasOwn(set, id) ? set[id] : ""))]
      .filter(Boolean)
      .join(" ");
  const tooltip = (id: string) => outline.items.get(id)?.tooltip ?? outline.items.get(id)?.label ?? "";

  const text = (lines: TextLine[], x: number, y: number) =>
    lines.map(({ text, id }, index) => (
      <text class={`caption ${id ? classes(id) : ""}`} data-id={id} x={x} y={y + index * line_height}>
        {id && <title>{tooltip(id)}</title>}
        {text}
      </text>
    ));

  function draw_box(box: Box) {
    const { node, x, y, width, height, fold } = box;
    const radius = node.shape === "dot" || node.shape === "circle" ? width / 2 : 8;
    return (
      <g
        key={node.id}
        class={`node ${node.shape ?? "box"} ${fold} ${classes(node.id)}`}
        data-id={node.id}
        transform={`translate(${x} ${y})`}
      >
        <title>{tooltip(node.id)}</title>
        <rect class="shape" width={width} height={height} rx={radius} />
        {node.shape === "final" && <rect class="shape" x="3" y="3" width={width - 6} height={height - 6} rx="5" />}
        <Heading box={box} />
        {text(box.lines, 12, title_height + 8)}
      </g>
    );
  }

  function draw_arrow({ edges, points, lines, label }: Arrow) {
    const path = rounded_path(points);
    return (
      <g key={edges[0].id}>
        <g class={`edge ${edges.map((edge) => classes(edge.id)).join(" ")}`} data-id={edges[0].id}>
          <title>{edges.map((edge) => tooltip(edge.id)).join("\n")}</title>
          <path class="grip" d={path} />
          <path class="stroke" d={path} />
          <Head points={points} />
        </g>
        {text(lines, label.x + 3, label.y + 12)}
      </g>
    );
  }

  /** Preact skips an element that it has seen before, so a step costs only what it changes. */
  function cached<Part extends Box | Arrow>(part: Part, items: { id?: string }[], draw: (part: Part) => VNode) {
    const look = items.map(({ id }) => id && classes(id)).join();
    if (drawn.get(part)?.look !== look) drawn.set(part, { look, element: draw(part) });
    return drawn.get(part)?.element;
  }

  return (
    <g class="drawing">
      {scene.boxes.map((box) => cached(box, [box.node, ...box.lines], draw_box))}
      {scene.arrows.map((arrow) => cached(arrow, arrow.edges, draw_arrow))}
    </g>
  );
}
