// lemmata for VS Code: the language client, the goal panel, the diagrams and the commands around them.

import { commands, window, workspace, type ExtensionContext, type Uri } from 'vscode';
import type { CodeAction } from 'vscode-languageclient';

import { apply, applyCommand } from './actions';
import { Diagrams, showDiagrams } from './diagrams';
import { configurePVS } from './documents';
import { Follower } from './follower';
import { goToGoal, showCount } from './goals';
import { Panel, panelView } from './panel';
import { Server } from './server';

const server = new Server();

export function activate(context: ExtensionContext): void {
  const follower = new Follower(server);
  const panel = new Panel(context.extensionUri, follower);
  const diagrams = new Diagrams(context.extensionUri, server);
  context.subscriptions.push(
    follower,
    diagrams,
    configurePVS(),
    showCount(server),
    window.registerWebviewViewProvider(panelView, panel),
    workspace.onDidChangeConfiguration((change) => server.configure(change)),
    commands.registerCommand('lemmata.showPanel', () => panel.show()),
    commands.registerCommand('lemmata.suggestForSequent', () => panel.suggestForSequent()),
    commands.registerCommand('lemmata.nextGoal', () => goToGoal(server, 1)),
    commands.registerCommand('lemmata.previousGoal', () => goToGoal(server, -1)),
    commands.registerCommand(showDiagrams, (file?: Uri) => diagrams.show(file)),
    commands.registerCommand('lemmata.restart', () => server.restart()),
    commands.registerCommand(applyCommand, (action: CodeAction) => server.client && apply(server.client, action)),
  );
  void commands.executeCommand('setContext', 'lemmata.active', true);
  void server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
