// Works VS Code in a browser, as a user would. Every wait is for a condition.

import assert from 'node:assert/strict';
import * as path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const patience = 60_000;

/** Repeats a check until it stops throwing. */
export async function eventually(check, timeout = patience) {
  for (const deadline = Date.now() + timeout; ; await delay(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

/** Repeats something that a busy window may drop, giving it twice as long each time. */
function insist(attempt) {
  let timeout = 500;
  return eventually(() => attempt((timeout *= 2)));
}

export async function texts(locator) {
  return (await locator.allTextContents()).map((text) => text.replaceAll('\u00a0', ' ').trim());
}

/** Waits until the elements have these texts, or until all their text matches a pattern. */
export function shows(locator, wanted, timeout) {
  return eventually(async () => {
    const seen = await texts(locator);
    return wanted instanceof RegExp ? assert.match(seen.join('\n'), wanted) : assert.deepEqual(seen, wanted);
  }, timeout);
}

export class Workbench {
  static async launch(executablePath) {
    const browser = await chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, permissions: ['clipboard-read', 'clipboard-write'] });
    page.setDefaultTimeout(patience);
    return new Workbench(page);
  }

  constructor(page) {
    this.page = page;
    this.keyboard = page.keyboard;
    this.editor = page.locator('.editor-group-container.active .monaco-editor[data-uri]');
    this.lines = this.editor.locator('.view-line');
    this.lenses = this.editor.locator('.codelens-decoration');
    this.menu = page.locator('.action-widget .monaco-list-row.action .title');
    this.messages = page.locator('.notification-list-item-message');
    this.panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    this.unsaved = page.locator('.tab.dirty');
  }

  async openFolder(address, folder) {
    await this.page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await this.page.locator('.explorer-folders-view .explorer-item').first().waitFor();
  }

  status(id) {
    return this.page.locator(`.statusbar-item[id="${id}"]`);
  }

  /** Chooses the entry with a label from the quick input. */
  async pick(query, label) {
    const input = this.page.locator('.quick-input-box input');
    await insist(async (timeout) => {
      await this.keyboard.press('F1');
      await input.fill(query, { timeout });
      await shows(this.page.locator('.quick-input-list .focused .label-name').first(), label, timeout);
    });
    await this.keyboard.press('Enter');
  }

  command(title) {
    return this.pick(`>${title}`, [title]);
  }

  /** Runs a command that moves the focus to the panel, which takes a moment. */
  async commandIntoPanel(title) {
    await this.command(title);
    await eventually(async () => assert.ok(await this.panel.locator('body').evaluate((body) => body.ownerDocument.hasFocus())));
  }

  /** Waits for the focus to come back from the panel. */
  isInEditor() {
    return this.editor.and(this.page.locator('.focused')).waitFor();
  }

  async open(file) {
    await this.pick(file, [path.basename(file)]);
    await this.editor.and(this.page.locator(`.focused[data-uri$="/${file}"]`)).waitFor();
  }

  async goTo(line) {
    await this.pick(`:${line}`, new RegExp(`line ${line}\\b`, 'i'));
    await this.isAt(line);
  }

  isAt(line) {
    return shows(this.status('status.editor.selection'), new RegExp(`^Ln ${line},`));
  }

  /** Opens the light bulb's menu. It does not change while open, so it is opened until it is as wanted. */
  openMenu(wanted) {
    return insist(async (timeout) => {
      await this.page.mouse.move(0, 0); // or it would choose a row
      await this.keyboard.press('Escape');
      await this.keyboard.press('Control+Period');
      await shows(this.menu, wanted, timeout);
    });
  }

  async saveAll() {
    await this.unsaved.first().waitFor();
    await this.command('File: Save All Files');
    await shows(this.unsaved, []);
  }

  async clearMessages() {
    await this.command('Notifications: Clear All Notifications');
    await shows(this.messages, []);
  }

  /** Returns the colour of the first piece of the editor's text that is exactly `text`. */
  colourOf(text) {
    return this.lines.getByText(text, { exact: true }).first().evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
  }
}
