// Keeps asking the server about the goal at the cursor.

import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';

import { isServed } from './documents';
import { messageOf } from './messages';
import type { Advice, ToPanel } from './protocol';
import type { Server } from './server';

/** Milliseconds without a move or a keystroke before the server is asked. */
const pause = 40;

const noGoal = { notice: 'Put the cursor on a goal in a CafeOBJ or PVS file.' };
const noServer = { notice: 'The lemmata server is not running.' };

export class Follower implements vscode.Disposable {
  /** The last editor that lemmata serves. Another may be active, to select a sequent in. */
  editor?: vscode.TextEditor;
  /** Stands in for the goal until the cursor leaves its line or the document changes. */
  private sequent?: { text: string; place: string };
  private show?: (content: ToPanel) => void;
  private asking?: vscode.CancellationTokenSource;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.refreshFor(textEditor.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.refreshFor(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.refreshFor(document)),
      // These two are the signs that a file may have changed on disk.
      vscode.window.onDidChangeWindowState(() => this.refresh()),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((uri) => uri.toString() === this.editor?.document.uri.toString())) {
          this.refresh();
        }
      }),
      server.onDidChange(() => this.refresh()),
    );
    this.refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.asking?.cancel();
  }

  /** Sets where the answers go. With nowhere, nothing is asked. */
  reportTo(show?: (content: ToPanel) => void): void {
    this.show = show;
    this.refresh();
  }

  useSequent(text: string, editor: vscode.TextEditor): void {
    this.sequent = { text, place: placeOf(editor) };
    this.refresh();
  }

  refresh(): void {
    const active = vscode.window.activeTextEditor;
    if (active && isServed(active.document)) {
      this.editor = active;
    } else if (this.editor?.document.isClosed) {
      this.editor = undefined;
    }
    if (this.sequent?.place !== (this.editor && placeOf(this.editor))) {
      this.sequent = undefined;
    }
    this.asking?.cancel();
    this.asking = new vscode.CancellationTokenSource();
    void this.follow(this.asking.token);
  }

  private refreshFor(document: vscode.TextDocument): void {
    if (isServed(document)) {
      this.refresh();
    }
  }

  /** Shows what is known at once, and then whatever the learner adds. */
  private async follow(token: vscode.CancellationToken): Promise<void> {
    const wanted = (): boolean => this.show !== undefined && !token.isCancellationRequested;
    for (let wait = false; wanted(); wait = true) {
      await delay(pause);
      const content = wanted() && (await this.ask(wait, token).catch((error: unknown) => ({ notice: messageOf(error) })));
      if (!content || !wanted()) {
        return;
      }
      this.show?.(content);
      if ('notice' in content || !content.advice.learning) {
        return;
      }
    }
  }

  private async ask(wait: boolean, token: vscode.CancellationToken): Promise<ToPanel> {
    const { editor, sequent, server: { client } } = this;
    if (!client || !editor) {
      return client ? noGoal : noServer;
    }
    const at = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    const method = sequent ? 'lemmata/suggest' : 'lemmata/goal';
    const advice = await client.sendRequest<Advice | null>(method, { ...at, wait, sequent: sequent?.text }, token);
    return advice ? { advice, forSequent: sequent !== undefined } : noGoal;
  }
}

function placeOf({ document, selection }: vscode.TextEditor): string {
  return [document.uri.toString(), document.version, selection.active.line].join(':');
}
