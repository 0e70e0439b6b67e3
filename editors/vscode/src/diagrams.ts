// The extension's side of the diagrams, which stand beside a document and follow its text.

import * as path from 'node:path';
import { CancellationTokenSource, Disposable, ViewColumn, window, workspace, type TextDocument, type Uri, type WebviewPanel } from 'vscode';

import { isServed } from './documents';
import { messageOf } from './messages';
import { load } from './page';
import type { Model, ToDiagrams } from './protocol';
import type { Server } from './server';

export const showDiagrams = 'lemmata.showDiagrams';

/** How long typing must pause, in milliseconds, before the diagrams are made anew. */
const pause = 500;

export class Diagrams implements Disposable {
  private panel?: WebviewPanel;
  private document?: TextDocument;
  private asking?: CancellationTokenSource;
  private timer?: NodeJS.Timeout;
  private readonly listeners: Disposable;

  constructor(
    private readonly root: Uri,
    private readonly server: Server,
  ) {
    this.listeners = Disposable.from(
      server.onDidChange(() => this.refreshSoon()),
      // Any file may be one that the document imports.
      workspace.onDidChangeTextDocument(({ document }) => isServed(document) && this.refreshSoon()),
    );
  }

  /** Shows those of a file, or else of the active editor's. */
  async show(file?: Uri): Promise<void> {
    const document = file ? await workspace.openTextDocument(file) : window.activeTextEditor?.document;
    if (!document || !isServed(document)) {
      void window.showInformationMessage('First open a CafeOBJ, PVS, .lts or .gkat file.');
      return;
    }
    this.document = document;
    const panel = (this.panel ??= this.open());
    panel.title = `Diagrams of ${path.basename(document.fileName)}`;
    panel.reveal(undefined, true);
    this.tell({ notice: 'Drawing…' });
    await this.refresh();
  }

  dispose(): void {
    this.listeners.dispose();
    this.panel?.dispose();
  }

  private open(): WebviewPanel {
    const panel = window.createWebviewPanel('lemmata.diagrams', 'Diagrams', { viewColumn: ViewColumn.Beside, preserveFocus: true });
    panel.webview.onDidReceiveMessage(() => this.refresh()); // the page says when it has been loaded
    panel.onDidDispose(() => {
      this.asking?.cancel();
      this.panel = undefined;
    });
    load(panel.webview, this.root, { title: 'Diagrams', style: 'panel/diagrams.css', script: 'out/diagrams.js', webAssembly: true });
    return panel;
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), pause);
  }

  private async refresh(): Promise<void> {
    const { client } = this.server;
    if (!this.panel?.visible || !this.document) {
      return;
    }
    if (!client) {
      this.tell({ notice: 'The lemmata server is not running.' });
      return;
    }
    this.asking?.cancel();
    const { token } = (this.asking = new CancellationTokenSource());
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(this.document);
    const content = await client.sendRequest<{ models?: Model[] } | null>('lemmata/model', { textDocument }, token).then(
      (result): ToDiagrams => (result?.models?.length ? { models: result.models } : { notice: 'There is nothing to draw: no process, proof, scenario or program was found.' }),
      (error: unknown) => ({ notice: messageOf(error) }),
    );
    if (!token.isCancellationRequested) {
      this.tell(content);
    }
  }

  private tell(content: ToDiagrams): void {
    void this.panel?.webview.postMessage(content);
  }
}
