// Draws a graph as SVG, where dagre places it. Labels go into text nodes.

import { graphlib, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';

import type { Graph } from '../src/protocol';

/** As in diagrams.css. */
const font = '12px monospace';
const lineHeight = 16;
/** Laying out more would take seconds. */
const mostEdges = 600;

const ruler = document.createElement('canvas').getContext('2d');

function widthOf(text: string): number {
  return ruler ? Object.assign(ruler, { font }).measureText(text).width : 0;
}

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

function arrow(points: Point[]): SVGElement {
  // Each inner point bends the line, which passes halfway between it and the next.
  const steps = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) {
      return `${i === 0 ? 'M' : 'L'}${x},${y}`;
    }
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return shape('path', { d: steps.join(' '), 'marker-end': 'url(#head)' });
}

function box({ x = 0, y = 0, width, height }: NodeLabel, inset: number): SVGElement {
  return shape('rect', { x: x - width / 2 + inset, y: y - height / 2 + inset, width: width - 2 * inset, height: height - 2 * inset, rx: height / 2 - inset });
}

export function drawGraph({ nodes = [], edges = [] }: Graph): SVGElement | string {
  if (edges.length > mostEdges) {
    return `This has more than ${mostEdges} arrows. Draw it with: lemmata model --format dot`;
  }
  const places = new graphlib.Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const frame: GraphLabel = { rankdir: 'TB', nodesep: 40, edgesep: 20, ranksep: 50, marginx: 30, marginy: 30 };
  places.setGraph(frame);
  const placedNodes = nodes.map((node, i) => {
    const at: NodeLabel = { width: Math.max(32, widthOf(node.label) + 24), height: 32 };
    places.setNode(String(i), at);
    return { ...node, at };
  });
  const placedEdges = edges.map((edge, i) => {
    const at: EdgeLabel = { width: widthOf(edge.label) + 8, height: lineHeight, labelpos: edge.from === edge.to ? 'r' : 'c' };
    places.setEdge(String(edge.from), String(edge.to), at, String(i));
    return { ...edge, at };
  });
  layout(places);

  const head = shape('marker', { id: 'head', refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, orient: 'auto' }, shape('polygon', { points: '0,0 8,4 0,8' }));
  const drawnEdges = placedEdges.map(({ label, dashed, at: { points = [], x = 0, y = 0 } }) =>
    shape('g', { class: dashed ? 'edge dashed' : 'edge' }, arrow(points), shape('text', { x, y }, label)),
  );
  const drawnNodes = placedNodes.map(({ label, initial, accepting, marked, at }) => {
    const { x = 0, y = 0 } = at;
    const left = x - at.width / 2;
    const entry = initial ? [arrow([{ x: left - 22, y }, { x: left, y }])] : [];
    return shape('g', { class: marked ? 'node marked' : 'node' }, ...entry, box(at, 0), ...(accepting ? [box(at, 3)] : []), shape('text', { x, y }, label));
  });
  return shape('svg', { width: frame.width ?? 0, height: frame.height ?? 0, role: 'img' }, shape('defs', {}, head), ...drawnEdges, ...drawnNodes);
}
