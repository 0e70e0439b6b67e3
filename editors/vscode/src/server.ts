// Runs the language server, and keeps it in step with the settings.

import * as path from 'node:path';
import { commands, EventEmitter, Uri, window, workspace, type ConfigurationChangeEvent } from 'vscode';
import { DidChangeConfigurationNotification, LanguageClient } from 'vscode-languageclient/node';

import { deferred } from './actions';
import { showDiagrams } from './diagrams';
import { hasVscodePVS, isPVS, served } from './documents';
import { messageOf } from './messages';
import { findProgram } from './program';

export class Server {
  private readonly log = window.createOutputChannel('lemmata', { log: true });
  private readonly changed = new EventEmitter<void>();
  private current?: LanguageClient;
  /** Starts and stops take turns. */
  private turn = Promise.resolve();

  /** Fires when the server starts, stops or gets new settings. */
  readonly onDidChange = this.changed.event;

  /** The connection, while the server runs. */
  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  restart(): Promise<void> {
    this.turn = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => void complain(error));
    return this.turn;
  }

  stop(): Promise<void> {
    // The client logs a server that does not stop in time, and ends it.
    this.turn = this.turn.then(() => this.current?.dispose()).catch(() => undefined);
    return this.turn;
  }

  async configure(change: ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration('lemmata.path')) {
      await this.restart();
    } else if (change.affectsConfiguration('lemmata')) {
      await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { lemmata: settings() } });
      this.changed.fire();
    }
  }

  private async start(): Promise<void> {
    const command = await findProgram();
    const program = { command, args: ['serve'], options: { cwd: path.dirname(command) } };
    const client: LanguageClient = new LanguageClient('lemmata', program, {
      documentSelector: served,
      outputChannel: this.log,
      initializationOptions: settings,
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(({ scopeUri }) => settings(scopeUri ? Uri.parse(scopeUri) : undefined)),
        },
        provideCodeActions: async (document, range, context, token, next) =>
          (await next(document, range, context, token))?.map((item) => deferred(client, item)),
        // The server can only tell the program, and here it can be drawn.
        executeCommand: (name, args, next): unknown =>
          name === 'lemmata.showProgram' ? commands.executeCommand(showDiagrams) : next(name, args),
        resolveCodeAction: (action) => action,
        provideDocumentSemanticTokens: (document, token, next) =>
          isPVS(document) && hasVscodePVS() ? null : next(document, token),
      },
    });
    client.onDidChangeState(() => this.changed.fire());
    this.current = client;
    await client.start().catch(() => undefined); // the client has told the user
  }
}

/** Returns the server's settings. Unknown keys stay in, for it to name. */
function settings(folder?: Uri): object {
  const all = workspace.getConfiguration(undefined, folder).get<object | null>('lemmata') ?? {};
  return Object.fromEntries(Object.entries(all).filter(([key]) => key !== 'path' && key !== 'trace'));
}

async function complain(error: unknown): Promise<void> {
  const choice = await window.showErrorMessage(messageOf(error), 'Open Settings', 'Try Again');
  if (choice === 'Open Settings') {
    await commands.executeCommand('workbench.action.openSettings', 'lemmata.path');
  } else if (choice === 'Try Again') {
    await commands.executeCommand('lemmata.restart');
  }
}
