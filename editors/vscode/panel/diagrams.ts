// Draws the models of a file: for each its program, its diagram and what else is known.

import type { Model, ToDiagrams } from '../src/protocol';
import { element } from './element';
import { drawGraph } from './graph';

function drawModel({ name, equivalent, witness, program, diagram, notes = [] }: Model): HTMLElement {
  return element(
    'section',
    'model',
    name !== undefined && element('h2', '', name),
    equivalent !== undefined && element('p', equivalent ? '' : 'differs', equivalent ? 'The programs are equivalent.' : `Not equivalent: ${witness ?? ''}`),
    ...notes.map((note) => element('p', 'notice', note)),
    program !== undefined && element('pre', '', program),
    diagram !== undefined && element('figure', '', drawGraph(diagram)),
  );
}

window.addEventListener('message', ({ data }: MessageEvent<ToDiagrams>) => {
  document.body.replaceChildren(...('notice' in data ? [element('p', 'notice', data.notice)] : data.models.map(drawModel)));
});

acquireVsCodeApi().postMessage('ready');
