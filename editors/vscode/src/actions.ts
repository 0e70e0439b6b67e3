// Applies suggestions, and only to the text that they were made for.

import { CodeAction, window, workspace, type Command } from 'vscode';
import * as lsp from 'vscode-languageclient/node';

import { messageOf } from './messages';

export const applyCommand = 'lemmata.apply';

/**
 * Turns an action into one that fetches its edit when it is chosen. VS Code is
 * free to fetch it sooner, applies it whatever has changed since, and hides a refusal.
 */
export function deferred(client: lsp.LanguageClient, item: CodeAction | Command): CodeAction | Command {
  if (!(item instanceof CodeAction) || item.edit || item.command) {
    return item;
  }
  const action = client.code2ProtocolConverter.asCodeActionSync(item);
  item.command = { command: applyCommand, title: item.title, arguments: [action] };
  return item;
}

/** Applies an action, or tells the user why not. */
export async function apply(client: lsp.LanguageClient, action: lsp.CodeAction): Promise<void> {
  try {
    const { edit = {} } = await client.sendRequest(lsp.CodeActionResolveRequest.type, action);
    const converted = await client.protocol2CodeConverter.asWorkspaceEdit(edit);
    // From applyEdit on, VS Code itself refuses a document that changes.
    if (!isCurrent(client, edit) || !(await workspace.applyEdit(converted))) {
      throw new Error('a file has changed since this was suggested, or cannot be edited');
    }
  } catch (error) {
    void window.showWarningMessage(`Not applied: ${messageOf(error)}`);
  }
}

/** Catches what was typed while the server's answer was on its way. */
function isCurrent(client: lsp.LanguageClient, edit: lsp.WorkspaceEdit): boolean {
  const changes = edit.documentChanges?.filter((change) => lsp.TextDocumentEdit.is(change)) ?? [];
  return changes.every(({ textDocument: { uri, version } }) => {
    const wanted = client.protocol2CodeConverter.asUri(uri).toString();
    const document = workspace.textDocuments.find((open) => open.uri.toString() === wanted);
    // An edit without a version is for the file on disk.
    return typeof version === 'number' ? document?.version === version : !document?.isDirty;
  });
}
