// Draws the goal panel.

import type { Advice, FromPanel, Reason, Suggestion, ToPanel } from '../src/protocol';
import { element, type Child } from './element';

const extension = acquireVsCodeApi();

/** Those of the latest answer, whose actions may be newer than the page. */
let offered: Suggestion[] = [];

function tell(message: FromPanel): void {
  extension.postMessage(message);
}

function section(className: string, heading: string, ...children: Child[]): HTMLElement {
  return element('section', className, element('h2', '', heading), ...children);
}

function drawAdvice({ goal, assumptions, suggestions, learning }: Advice, forSequent: boolean): HTMLElement {
  const badges = [element('span', `badge ${goal.status}`, goal.status), forSequent && element('span', 'badge', 'sequent')];
  const assumed = assumptions.map((text) => element('li', 'formula', text));
  const unfinished = goal.status !== 'closed';
  return element(
    'main',
    '',
    element('header', '', element('h1', '', goal.name), ...badges),
    assumed.length > 0 && section('assumptions', 'Assumptions', element('ul', '', ...assumed)),
    unfinished && goal.remaining !== '' && section('remaining', 'Left to show', element('p', 'formula', goal.remaining)),
    goal.status === 'open' &&
      section(
        'suggestions',
        'Suggestions',
        element('ol', '', ...suggestions.map(drawSuggestion)),
        learning ? notice('Looking for more…') : suggestions.length === 0 && notice('Nothing was found for this goal.'),
      ),
  );
}

function drawSuggestion({ title, text, closes, reasons = [], action }: Suggestion, index: number): HTMLElement {
  const choose = element('button', 'choose', element('span', 'rank', String(index + 1)), element('span', 'title', ...drawTitle(title, text)));
  choose.dataset.title = title;
  choose.ariaDisabled = String(!action);
  choose.onclick = ({ detail: clicks }) => {
    const latest = offered[index]?.action;
    // The second half of a double click would fall on the next goal's advice.
    if (latest && clicks < 2) {
      tell({ kind: 'apply', action: latest });
    }
  };
  const copy = element('button', 'copy', 'Copy');
  copy.title = `Copy ${text}`;
  copy.onclick = () => tell({ kind: 'copy', text });
  const explained = reasons.map((reason) => drawReason(reason, reasons.length > 1));
  return element('li', closes ? 'closes' : '', choose, copy, ...explained, !action && element('p', 'reason', 'No edit is safe here.'));
}

function drawTitle(title: string, text: string): Child[] {
  // A PVS title has the main step of a longer command.
  const code = title.includes(text) ? text : /\(.*\)/.exec(title)?.[0];
  if (!code) {
    return [title];
  }
  const at = title.indexOf(code);
  return [title.slice(0, at), element('code', '', code), title.slice(at + code.length)];
}

function drawReason({ lemma, statement, why }: Reason, named: boolean): HTMLElement {
  return element('div', 'reason', element('p', 'formula', named && `${lemma}: `, statement), element('p', 'why', why));
}

function notice(text: string): HTMLElement {
  return Object.assign(element('p', 'notice', text), { role: 'status' });
}

function choices(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('.choose')];
}

function focusedChoice(): number {
  return choices().findIndex((choice) => choice.parentElement?.contains(document.activeElement));
}

let shown = '';

window.addEventListener('message', ({ data: content }: MessageEvent<ToPanel>) => {
  offered = 'advice' in content ? content.advice.suggestions : [];
  const json = JSON.stringify(content, (key, value: unknown) => (key === 'action' ? true : value));
  if (json === shown) {
    return; // drawing again would lose a selection, or a click half made
  }
  shown = json;
  const focused = document.hasFocus() && choices()[focusedChoice()]?.dataset.title;
  document.body.replaceChildren('notice' in content ? notice(content.notice) : drawAdvice(content.advice, content.forSequent));
  choices().find((choice) => choice.dataset.title === focused)?.focus();
});

window.addEventListener('keydown', (event) => {
  const at = focusedChoice();
  const target = { ArrowDown: at + 1, ArrowUp: Math.max(at - 1, 0), Home: 0, End: -1 }[event.key];
  if (target !== undefined) {
    event.preventDefault();
    choices().at(target)?.focus();
  }
});

tell({ kind: 'ready' });
