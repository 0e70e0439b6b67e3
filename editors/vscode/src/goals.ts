// Counts the open goals, and moves among them.

import { Disposable, languages, Range, StatusBarAlignment, window, type Diagnostic, type Position, type Uri } from 'vscode';

import type { Server } from './server';

interface Place {
  uri: Uri;
  position: Position;
}

/** Shows the count for the active document, once the server has checked it. */
export function showCount(server: Server): Disposable {
  const item = window.createStatusBarItem('goals', StatusBarAlignment.Left);
  item.name = 'Open Goals';
  item.command = 'lemmata.nextGoal';
  item.tooltip = 'Open goals in this file. Click for the next one.';
  const update = (): void => {
    const uri = window.activeTextEditor?.document.uri;
    const checked = server.client?.diagnostics;
    if (uri && checked?.has(uri)) {
      item.text = `$(target) ${summary(checked.get(uri) ?? [])}`;
      item.show();
    } else {
      item.hide();
    }
  };
  return Disposable.from(
    item,
    window.onDidChangeActiveTextEditor(update),
    languages.onDidChangeDiagnostics(update),
    server.onDidChange(update),
  );
}

function summary(diagnostics: readonly Diagnostic[]): string {
  const open = diagnostics.filter(isOpenGoal).length;
  const undecided = diagnostics.filter(({ code }) => code === 'undecided').length;
  return `${open} open ${open === 1 ? 'goal' : 'goals'}${undecided > 0 ? `, ${undecided} undecided` : ''}`;
}

function isOpenGoal({ code }: Diagnostic): boolean {
  return code === 'open-goal';
}

/** Moves to the next or the previous open goal, through all open documents and round again. */
export async function goToGoal(server: Server, direction: 1 | -1): Promise<void> {
  const goals: Place[] = [];
  server.client?.diagnostics?.forEach((uri, diagnostics) => {
    for (const { range } of diagnostics.filter(isOpenGoal)) {
      goals.push({ uri, position: range.start });
    }
  });
  const order = (a: Place, b: Place): number =>
    direction * (a.uri.toString().localeCompare(b.uri.toString()) || a.position.compareTo(b.position));
  goals.sort(order);
  const editor = window.activeTextEditor;
  const cursor = editor && { uri: editor.document.uri, position: editor.selection.active };
  const next = goals.find((goal) => cursor && order(cursor, goal) < 0) ?? goals[0];
  if (next) {
    await window.showTextDocument(next.uri, { selection: new Range(next.position, next.position) });
  } else {
    window.setStatusBarMessage('No open document has an open goal', 3000);
  }
}
