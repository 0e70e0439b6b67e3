// Draws the models of a file: for each its program, its diagram and what else is known.

import { instance, type Viz } from '@viz-js/viz';

import type { Model, ToDiagrams } from '../src/protocol';
import { element } from './element';

/** Laying out more would take many seconds. */
const mostEdges = 600;

const graphviz = instance();

function drawGraph(viz: Viz, dot: string, edges: number): SVGElement | string {
  if (edges > mostEdges) {
    return `This has more than ${mostEdges} arrows. Draw it with: lemmata model --format dot`;
  }
  const font = { fontname: 'Courier', fontsize: 10 };
  return viz.renderSVGElement(dot, { graphAttributes: { bgcolor: 'transparent' }, nodeAttributes: font, edgeAttributes: font });
}

function drawModel(viz: Viz, { name, equivalent, witness, program, diagram, dot, notes = [] }: Model): HTMLElement {
  return element(
    'section',
    'model',
    name !== undefined && element('h2', '', name),
    equivalent !== undefined && element('p', equivalent ? '' : 'differs', equivalent ? 'The programs are equivalent.' : `Not equivalent: ${witness ?? ''}`),
    ...notes.map((note) => element('p', 'notice', note)),
    program !== undefined && element('pre', '', program),
    dot !== undefined && element('figure', '', drawGraph(viz, dot, diagram?.edges?.length ?? 0)),
  );
}

window.addEventListener('message', ({ data }: MessageEvent<ToDiagrams>) => {
  void graphviz
    .then((viz) => ('notice' in data ? [element('p', 'notice', data.notice)] : data.models.map((model) => drawModel(viz, model))))
    .catch((error: unknown) => [element('p', 'notice', `It could not be drawn: ${String(error)}`)])
    .then((parts) => document.body.replaceChildren(...parts));
});

acquireVsCodeApi().postMessage('ready');
