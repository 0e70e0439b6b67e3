// Which documents lemmata serves, and what it leaves to vscode-pvs.

import { Disposable, extensions, languages, type TextDocument } from 'vscode';

// vscode-pvs gives its language to proofs and logs too, so the extension decides.
const pvs = { scheme: 'file', pattern: '**/*.[pP][vV][sS]' };

export const served = [...['cafeobj', 'lts', 'gkat'].map((language) => ({ scheme: 'file', language })), pvs];

export function isServed(document: TextDocument): boolean {
  return languages.match(served, document) > 0;
}

export function isPVS(document: TextDocument): boolean {
  return languages.match(pvs, document) > 0;
}

/** Reports whether PVS files have their colours and editing rules from vscode-pvs. */
export function hasVscodePVS(): boolean {
  return extensions.getExtension('paolomasci.vscode-pvs') !== undefined;
}

/** Supplies the editing rules for PVS here, as those of a manifest could not give way. */
export function configurePVS(): Disposable {
  if (hasVscodePVS()) {
    return Disposable.from();
  }
  return languages.setLanguageConfiguration('pvs', {
    comments: { lineComment: '%' },
    brackets: [['(', ')'], ['[', ']'], ['{', '}']],
    wordPattern: /[\p{L}\d_?]+/u,
  });
}
