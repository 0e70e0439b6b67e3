// The extension's side of the goal panel. The page itself is in ../panel.

import { commands, env, window, type Uri, type WebviewView, type WebviewViewProvider } from 'vscode';

import { applyCommand } from './actions';
import { isPVS } from './documents';
import type { Follower } from './follower';
import { load } from './page';
import type { FromPanel } from './protocol';

export const panelView = 'lemmata.goal';

/** As PVS and vscode-pvs draw it. */
const turnstile = /\|---|├─/;

export class Panel implements WebviewViewProvider {
  constructor(
    private readonly root: Uri,
    private readonly follower: Follower,
  ) {}

  resolveWebviewView(view: WebviewView): void {
    const { webview } = view;
    const connect = (): void => this.follower.reportTo(view.visible ? (content) => void webview.postMessage(content) : undefined);
    view.onDidChangeVisibility(connect);
    view.onDidDispose(() => this.follower.reportTo(undefined));
    webview.onDidReceiveMessage(async (message: FromPanel) => {
      switch (message.kind) {
        case 'ready':
          connect();
          break;
        case 'copy':
          await env.clipboard.writeText(message.text);
          break;
        case 'apply':
          await commands.executeCommand(applyCommand, message.action);
          this.follower.refresh(); // if it was outdated, so are the others
          await this.returnToEditor();
      }
    });
    load(webview, this.root, { title: 'Goal', style: 'panel/style.css', script: 'out/panel.js' });
  }

  async show(): Promise<void> {
    await commands.executeCommand(`${panelView}.focus`);
  }

  /** Shows the advice for a sequent in the selection, or else on the clipboard. */
  async suggestForSequent(): Promise<void> {
    const { editor } = this.follower;
    if (!editor || !isPVS(editor.document)) {
      void window.showInformationMessage('First put the cursor on the PVS formula that the sequent belongs to.');
      return;
    }
    const active = window.activeTextEditor;
    const selected = active?.document.getText(active.selection) ?? '';
    const text = turnstile.test(selected) ? selected : await env.clipboard.readText();
    if (!turnstile.test(text)) {
      void window.showInformationMessage('Select or copy a sequent as PVS prints it, with its line |-------.');
      return;
    }
    this.follower.useSequent(text, editor);
    await this.show();
  }

  /** Shows the edit, where it can be undone. */
  private async returnToEditor(): Promise<void> {
    const { editor } = this.follower;
    if (editor) {
      await window.showTextDocument(editor.document, editor.viewColumn);
    }
  }
}
