// Finds the lemmata program, in no place that a workspace controls.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import { workspace } from 'vscode';

const name = process.platform === 'win32' ? 'lemmata.exe' : 'lemmata';
const versionTimeout = 30_000;

/** Returns the program's absolute path, or throws an error that says what to do. */
export async function findProgram(): Promise<string> {
  // The machine scope hides "lemmata.path" of a workspace, but not "lemmata": {"path": ...}.
  const setting = workspace.getConfiguration('lemmata').inspect<string>('path')?.globalValue?.trim() ?? '';
  const program = setting === '' || setting === name ? installed() : configured(setting);
  // The language client would report a program that does not start several times over.
  const version = await promisify(execFile)(program, ['--version'], { timeout: versionTimeout }).catch(() => undefined);
  if (!version?.stdout.startsWith('lemmata')) {
    throw new Error(`${program} does not run as lemmata. Install it again, or correct lemmata.path.`);
  }
  return program;
}

// Left to the system, the search would try relative entries of PATH and, on
// Windows, the current folder.
function installed(): string {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), path.join(homedir(), 'go', 'bin')];
  const program = folders.map((folder) => path.join(folder, name)).find((file) => path.isAbsolute(file) && existsSync(file));
  if (program === undefined) {
    throw new Error(
      'The lemmata program is not on PATH. Run "go install ./server/cmd/lemmata" in its source, or set lemmata.path.',
    );
  }
  return program;
}

function configured(setting: string): string {
  const program = setting.replace(/^~(?=[/\\])/, homedir);
  if (!path.isAbsolute(program)) {
    throw new Error(`lemmata.path must be an absolute path, and is ${setting}.`);
  }
  if (!existsSync(program)) {
    throw new Error(`lemmata.path names ${program}, which does not exist.`);
  }
  return program;
}
