import ELK, { type ElkExtendedEdge, type ElkNode, type LayoutOptions } from "elkjs/lib/elk-api";
import worker_source from "elkjs/lib/elk-worker.min.js?raw";

import type { Outline } from "./model";
import type { Scene } from "./scene";

export type Direction = "DOWN" | "RIGHT";

const worker_address = URL.createObjectURL(new Blob([worker_source], { type: "text/javascript" }));
/** Workers that have nothing to do. Starting one takes longer than most layouts. */
const idle: InstanceType<typeof ELK>[] = [];

async function run_elk(graph: ElkNode, signal: AbortSignal): Promise<ElkNode> {
  signal.throwIfAborted();
  const elk = idle.pop() ?? new ELK({ workerUrl: worker_address, algorithms: ["layered", "rectpacking"] });
  let timer = 0;
  const give_up = () => (timer = setTimeout(() => elk.terminateWorker(), 1000));
  signal.addEventListener("abort", give_up);
  try {
    return await elk.layout(graph);
  } finally {
    signal.removeEventListener("abort", give_up);
    clearTimeout(timer);
    idle.push(elk);
  }
}

function layered(direction: Direction, is_large: boolean): LayoutOptions {
  return {
    "elk.algorithm": "layered",
    "elk.direction": direction,
    "elk.spacing.nodeNode": "24",
    "elk.spacing.edgeNode": "14",
    "elk.spacing.edgeEdge": "12",
    "elk.spacing.edgeLabel": "3",
    "elk.spacing.nodeSelfLoop": "14",
    "elk.layered.spacing.nodeNodeBetweenLayers": "18",
    "elk.layered.spacing.edgeNodeBetweenLayers": "14",
    "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
    "elk.layered.nodePlacement.strategy": is_large ? "BRANDES_KOEPF" : "NETWORK_SIMPLEX",
    "elk.layered.thoroughness": is_large ? "1" : "10",
  };
}

/** A box is laid out on its own unless an arrow crosses its border, and is packed if no arrows join what is in it. */
function elk_graph(scene: Scene, outline: Outline, direction: Direction): ElkNode {
  const root: ElkNode = { id: "root", children: [], edges: [] };
  const nodes = new Map<string | null, ElkNode>([[null, root]]);
  for (const [index, { node, width, height }] of scene.boxes.entries()) {
    const own = { id: `n${index}`, width, height, children: [], edges: [] };
    nodes.set(node.id, own);
    nodes.get(node.parent ?? null)?.children?.push(own);
  }

  const joined = new Set<string | null>();
  for (const [index, { source, target, lines, label }] of scene.arrows.entries()) {
    const [from, to] = [outline.ancestors(source), outline.ancestors(target)];
    const shared = from.filter((id) => to.includes(id));
    const crossed = [...from, ...to].filter((id) => !shared.includes(id));
    const around = shared.at(-1) ?? null;
    if (crossed.length > 0) for (const id of [around, ...crossed]) joined.add(id);
    nodes.get(around)?.edges?.push({
      id: `e${index}`,
      sources: [nodes.get(source)?.id ?? ""],
      targets: [nodes.get(target)?.id ?? ""],
      labels: lines.length > 0 ? [{ text: "label", width: label.width, height: label.height }] : [],
    });
  }

  const is_large = scene.boxes.length + scene.arrows.length > 150;
  for (const [id, node] of nodes) {
    if (!node.children?.length) continue;
    const is_packed = !joined.has(id) && node.edges?.length === 0;
    node.layoutOptions = {
      ...(is_packed
        ? {
            "elk.algorithm": "rectpacking",
            "elk.spacing.nodeNode": "12",
            "elk.aspectRatio": node.children.some((child) => child.children?.length) ? "1.2" : "3",
            "elk.rectpacking.whiteSpaceElimination.strategy": id === null ? "NONE" : "EQUAL_BETWEEN_STRUCTURES",
          }
        : layered(direction, is_large)),
      "elk.hierarchyHandling": joined.has(id) ? "INCLUDE_CHILDREN" : "SEPARATE_CHILDREN",
      "elk.padding": `[top=${(node.height ?? 8) + 4},left=12,bottom=12,right=12]`,
      "elk.nodeSize.constraints": "MINIMUM_SIZE",
      // Within one layout of several levels, ELK reads this size as if the direction were to the right.
      "elk.nodeSize.minimum":
        direction === "DOWN" && joined.has(id) ? `(0,${node.width ?? 0})` : `(${node.width ?? 0},0)`,
    };
  }
  root.layoutOptions = { ...root.layoutOptions, "elk.json.shapeCoords": "ROOT", "elk.json.edgeCoords": "ROOT" };
  return root;
}

/** Gives everything its position, in a worker. */
export async function lay_out(
  scene: Scene,
  outline: Outline,
  direction: Direction,
  signal: AbortSignal,
): Promise<Scene> {
  const root = await run_elk(elk_graph(scene, outline, direction), signal);
  const nodes = new Map([[root.id, root]]);
  const edges = new Map<string, ElkExtendedEdge>();
  for (const node of nodes.values()) {
    for (const child of node.children ?? []) nodes.set(child.id, child);
    for (const edge of node.edges ?? []) edges.set(edge.id, edge);
  }
  const boxes = scene.boxes.map((box, index) => {
    const { x = 0, y = 0, width = 0, height = 0 } = nodes.get(`n${index}`) ?? {};
    return { ...box, x, y, width, height };
  });
  const arrows = scene.arrows.map((arrow, index) => {
    const { sections = [], labels = [] } = edges.get(`e${index}`) ?? {};
    const points = sections.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
    return { ...arrow, points, label: { ...arrow.label, x: labels[0]?.x ?? 0, y: labels[0]?.y ?? 0 } };
  });
  return { boxes, arrows, width: root.width ?? 0, height: root.height ?? 0 };
}
