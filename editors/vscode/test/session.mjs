// A user's first day with the extension, on a copy of the examples.
// TestVSCode in server/acceptance starts VS Code and runs this.
// LEMMATA_SCREENSHOTS names a folder for a picture after each step.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { argv, env, kill, stdout } from 'node:process';

import { eventually, shows, texts, Workbench } from './workbench.mjs';

const [address, chromium, lemmata, home, folder] = argv.slice(2);
const proof = 'qlock/proof.cafe';
const theory = 'pvs/flight/separation.pvs';

const read = (file) => fs.readFileSync(path.resolve(folder, file), 'utf8');
const exists = (file) => fs.existsSync(path.resolve(folder, file));
const lineOf = (file, text) => read(file).split('\n').findIndex((line) => line.includes(text)) + 1;

function write(file, content, mode) {
  const target = path.resolve(folder, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, typeof content === 'string' ? content : JSON.stringify(content), { mode });
}

/** Returns the titles that the command line gives for a goal, best first. */
function ranking(file, line) {
  const output = execFileSync(lemmata, ['suggest', file, '--line', line, '--json'], { cwd: folder, env: { HOME: home }, stdio: 'pipe' });
  return JSON.parse(output).goals[0].suggestions.map(({ title }) => title);
}

/** Installs an extension with vscode-pvs's name and language, and rules that can be told from ours. */
function installStandIn() {
  const [root, list] = [`${home}/extensions/pvs`, `${home}/extensions/extensions.json`];
  write(`${root}/grammar.json`, { scopeName: 'source.pvs', patterns: [{ name: 'string', match: '.+' }] });
  write(`${root}/rules.json`, { comments: { lineComment: '%%%' } });
  const contributes = {
    languages: [{ id: 'pvs', extensions: ['.pvs', '.tccs'], configuration: 'rules.json' }],
    grammars: [{ language: 'pvs', scopeName: 'source.pvs', path: 'grammar.json' }],
  };
  write(`${root}/package.json`, { publisher: 'paolomasci', name: 'vscode-pvs', version: '1.0.0', engines: { vscode: '^1.49.0' }, contributes });
  const entry = { identifier: { id: 'paolomasci.vscode-pvs' }, version: '1.0.0', location: { scheme: 'file', path: root }, relativeLocation: 'pvs' };
  write(list, [...JSON.parse(read(list)), entry]);
}

const numbered = (titles) => titles.map((title, i) => `${i + 1}. ${title}`);

write(`${home}/data/User/settings.json`, {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.enablePreview': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
});
const setProgram = (program) => write(`${home}/data/Machine/settings.json`, { 'lemmata.path': program });

// The workspace tries each way to have its own program run.
const planted = path.join(folder, 'lemmata');
const setWorkspace = (more) => write('.vscode/settings.json', { 'lemmata.path': planted, lemmata: { path: planted }, ...more });
write(planted, `#!/bin/sh\ntouch "${home}/planted-ran"\n`, 0o755);
setWorkspace({});
setProgram('');

const afterEmoji = '  #| 🙂 |# red queued(s,i) implies queued(leave(s,k),i) .';
write(proof, read(proof).replace('  eq pc(s,i) = cs .\n  red queued(s,i) implies queued(leave(s,k),i) .', `  eq pc(s,i) = cs .\n${afterEmoji}`));
write(theory, read(theory).replace('Two aircraft', 'Two 🛩 aircraft'));

const code = await Workbench.launch(chromium);
const { page, panel, keyboard } = code;
const count = code.status('lemmata.lemmata.goals');
const suggestions = panel.locator('.choose .title');

const steps = {
  async 'a missing program gives one message'() {
    await code.openFolder(address, folder);
    await code.open(proof);
    await shows(code.messages, /^The lemmata program is not on PATH.*lemmata\.path\.$/);
    await code.commandIntoPanel('lemmata: Show Goal Panel');
    await shows(panel.locator('.notice'), ['The lemmata server is not running.']);
    await code.command('Notifications: Show Notifications');
    assert.equal((await texts(page.locator('.notifications-center').locator(code.messages))).length, 1);
    assert.ok(!exists(`${home}/planted-ran`));
  },

  async 'CafeOBJ is highlighted without the server'() {
    const colours = () => Promise.all([/^--\s/, 'open', 'INV', 'false'].map((text) => code.colourOf(text)));
    await eventually(async () => assert.equal(new Set(await colours()).size, 4));
  },

  async 'the program is found on PATH once it is installed'() {
    fs.mkdirSync(`${home}/bin`);
    fs.symlinkSync(lemmata, `${home}/bin/lemmata`);
    await page.locator('.notifications-center').getByRole('button', { name: 'Try Again' }).click();
    await shows(count, ['3 open goals']);
    await shows(code.messages, [], 2000); // sooner than one would fade
  },

  async 'the panel follows the next open goal'() {
    await count.click();
    await code.isAt(70);
    await shows(panel.locator('.assumptions li'), /pc\(s,k\) = ws.*\n.*top\(queue\(s\)\) = k.*\n.*i = k.*\n.*\(j = k\) = false/);
    await shows(panel.locator('.remaining p'), ['not (pc(s,j) = cs)']);
    await shows(suggestions, ranking(proof, 70));
    await code.command('lemmata: Next Open Goal');
    await code.isAt(81);
    await shows(panel.locator('.remaining p'), ['not (pc(s,i) = cs)']);
    await code.command('lemmata: Previous Open Goal');
    await code.isAt(70);
    await code.command('lemmata: Previous Open Goal');
    await code.isAt(lineOf(proof, '🙂'));
    await shows(panel.locator('.reason').first(), /pc\(S,I\) = cs and pc\(S,J\) = cs.*MePo/);
  },

  async 'hints and hovers are drawn'() {
    await shows(code.lines, /mutex\(leave\(s,k\),i,j\) \..*true/);
    await code.command('Show or Focus Hover');
    await shows(page.locator('.monaco-hover').filter({ visible: true }), /Use mutex\(s,k,i\): closes this goal/);
    await keyboard.press('Escape');
  },

  async 'an action chosen after a change leaves the text alone'() {
    await code.openMenu(numbered(ranking(proof, lineOf(proof, '🙂'))));
    write(proof, read(proof).replace(afterEmoji, `  -- pulled from a colleague\n${afterEmoji}`));
    await shows(code.lines, /pulled from a colleague/);
    await keyboard.press('Enter');
    await shows(code.messages, /^Not applied: .*changed/);
    await shows(code.unsaved, []);
    await code.clearMessages();
  },

  async 'the menu keeps the ranking, and edits after an emoji'() {
    const before = read(proof);
    const line = lineOf(proof, '🙂');
    await code.goTo(line);
    await code.openMenu(numbered(ranking(proof, line)));
    await keyboard.press('Enter');
    await shows(count, ['2 open goals']);
    await shows(panel.locator('.badge'), ['closed']);
    await code.saveAll();
    assert.equal(read(proof), before.replace('|# red ', '|# red mutex(s,k,i) implies '));
  },

  async 'a click declares a conjecture in another file, and the keyboard uses it again'() {
    await code.command('lemmata: Next Open Goal');
    await code.isAt(70);
    await suggestions.filter({ hasText: /^Conjecture pc\(S,I\) = cs implies top/ }).click();
    await code.isInEditor();
    await shows(count, ['1 open goal']);
    await code.command('lemmata: Next Open Goal');
    await code.isAt(81);
    await shows(suggestions.first(), ['Use inv1(s,i): closes this goal']);
    await code.commandIntoPanel('lemmata: Show Goal Panel');
    await keyboard.press('ArrowDown');
    await shows(panel.locator('.choose:focus .rank'), ['1']);
    await keyboard.press('Enter');
    await code.isInEditor();
    await shows(count, ['0 open goals']);
    await code.saveAll();
    assert.match(read('qlock/qlock.cafe'), /op inv1 : Sys Pid -> Bool/);
  },

  async 'a process is drawn, and follows the text'() {
    const specification = 'tas/tas.cafe';
    await code.open(specification);
    await code.goTo(lineOf(specification, 'mod* TAS'));
    await code.openMenu(/Show this process as a program/);
    await code.menu.filter({ hasText: 'Show this process' }).click({ force: true });
    const drawing = await eventually(async () => {
      const counts = await Promise.all(page.frames().map((frame) => frame.locator('.model svg').count()));
      return page.frames()[counts.indexOf(1)] ?? assert.fail('nothing is drawn');
    });
    await shows(drawing.locator('pre'), /while not `lock = unlocked` \{ wait \}; acquire\(I\); release\(I\)/);
    await shows(drawing.locator('.node text'), ['0', '1']);
    await shows(drawing.locator('.edge text'), /release\(I\)/);
    write(specification, read(specification).replaceAll('release', '<b>free</b>'));
    await shows(drawing.locator('.edge text'), /<b>free<\/b>\(I\)/);
    if (env.LEMMATA_SCREENSHOTS) {
      await page.screenshot({ path: path.join(env.LEMMATA_SCREENSHOTS, 'diagram.png') });
    }
    await code.command('View: Close Editors in Other Groups');
    await eventually(() => assert.ok(drawing.isDetached()));
  },

  async 'PVS works without vscode-pvs, from the menu and the panel'() {
    const before = read(theory);
    await code.open(theory);
    await shows(count, ['3 open goals']);
    await eventually(async () => assert.notEqual(await code.colourOf('THEORY'), await code.colourOf('separation')));
    await code.lenses.getByText(/^3 open goals/).click();
    await code.isAt(18);
    await code.openMenu(numbered([...ranking(theory, 18), 'Try (skeep)']));
    await keyboard.press('Enter');
    await code.saveAll();
    const script = '%|- climb_together : PROOF\n%|- (then (skeep) (rewrite "dist_shift") (postpone))\n%|- QED climb_together\n';
    assert.equal(read(theory), before.replace('dist(other, own)\n', `$&${script}`));

    await code.goTo(lineOf(theory, '(expand "separated?") (postpone)'));
    await shows(panel.locator('h1'), ['sensor_error']);
    await panel.getByTitle('Copy (lemma "dist_triangle")').click();
    await eventually(async () => assert.equal(await page.evaluate('navigator.clipboard.readText()'), '(lemma "dist_triangle")'));
    await suggestions.filter({ hasText: 'dist_detour' }).click();
    await code.isInEditor();
    await code.saveAll();
    assert.match(read(theory), /\(expand "separated\?"\) \(lemma "dist_detour"\) \(postpone\)/);
  },

  async 'a sequent comes from the clipboard or a selection, and stays text'() {
    const markup = '<img src=x> = "<b>&amp;</b>"';
    await code.goTo(lineOf(theory, 'mirrored:'));
    await page.evaluate((text) => globalThis.navigator.clipboard.writeText(text), `mirrored :\n\n{-1}  ${markup}\n  |-------\n{1}   dist(-own, -other) = dist(own, other)\n`);
    await code.commandIntoPanel('lemmata: Suggest for This Sequent');
    await shows(panel.locator('.assumptions li'), [markup]);
    await shows(suggestions.first(), /dist_mirror/);

    write('prover.txt', 'mirrored :\n\n  ├───────\n{1}   dist(own, own) = 0\n');
    await code.open('prover.txt');
    await keyboard.press('Control+a');
    await shows(code.status('status.editor.selection'), /selected/);
    await code.commandIntoPanel('lemmata: Suggest for This Sequent');
    await shows(panel.locator('.remaining p'), ['dist(own, own) = 0']);
    await suggestions.first().click();
    await code.isInEditor();
    await code.saveAll();
    assert.match(read(theory), /mirrored : PROOF\n.*"dist_self"/);
  },

  async 'settings apply at once, and a bad key is named'() {
    write(`${home}/lib/prelude.pvs`, 'signs: THEORY BEGIN x, y: VAR real\n  both_negated: LEMMA -x >= -y IFF y >= x\nEND signs\n');
    await code.goTo(lineOf(theory, 'mirrored:'));
    setWorkspace({ 'lemmata.libraries': [`${home}/lib`] });
    await shows(suggestions, /both_negated/);
    setWorkspace({ 'lemmata.librarys': [] });
    await shows(code.messages, /librarys/);
    setWorkspace({});
  },

  async 'a changed path restarts the server'() {
    setProgram('./lemmata');
    await shows(code.messages, /must be an absolute path/);
    await count.waitFor({ state: 'hidden' });
    write(`${home}/my tools (é)/lemmata`, `#!/bin/sh\necho $$ > "${home}/$1.pid"\nexec "${lemmata}" "$@"\n`, 0o755);
    setProgram('~/my tools (é)/lemmata');
    await shows(count.filter({ visible: true }), ['3 open goals']);
    assert.ok(exists(`${home}/serve.pid`));
    assert.ok(!exists(`${home}/planted-ran`));
  },

  async 'an edit that is on its way while the user types is dropped'() {
    const before = read(theory);
    const server = Number(read(`${home}/serve.pid`));
    await code.goTo(lineOf(theory, '(rewrite "dist_self") (postpone)'));
    await code.openMenu(/^1\. /);
    kill(server, 'SIGSTOP');
    await keyboard.press('Enter');
    await shows(code.menu, []);
    await code.goTo(1);
    await keyboard.type('%%');
    await shows(code.lines, /%%% Two/);
    kill(server, 'SIGCONT');
    await shows(code.messages, /^Not applied: .*changed/m);
    await code.saveAll();
    assert.equal(read(theory), `%%${before}`);
  },

  async 'a .mod file is CafeOBJ, unless it is go.mod'() {
    for (const [file, language] of [['go.mod', 'XML'], ['gc.mod', 'CafeOBJ'], ['cargo.mod', 'CafeOBJ']]) {
      write(file, '');
      await code.open(file);
      await shows(code.status('status.editor.mode'), [language]);
    }
  },

  async 'beside vscode-pvs, its files keep its colours and rules'() {
    await code.open(theory);
    await code.goTo(2);
    await keyboard.press('Control+/');
    await code.saveAll();
    assert.match(read(theory), /^% separation: THEORY$/m);
    await keyboard.press('Control+/');
    await code.saveAll();

    installStandIn();
    await code.openFolder(address, `${folder}/pvs`);
    await code.open('flight/separation.pvs');
    await code.lenses.getByText(/^3 open goals/).waitFor();
    await code.goTo(2);
    await keyboard.press('Control+/');
    await shows(code.lines, /^%%% separation/m);
    // The stand-in's grammar makes one token of a line, and ours would split it.
    await shows(code.lines.filter({ hasText: 'IMPORTING' }).locator('span > span').last(), ['IMPORTING geometry@distance']);
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    const start = Date.now();
    try {
      await step();
    } finally {
      stdout.write(`${name} (${Date.now() - start} ms)\n`);
      if (env.LEMMATA_SCREENSHOTS) {
        await page.screenshot({ path: path.join(env.LEMMATA_SCREENSHOTS, `${name}.png`) });
      }
    }
  }
} finally {
  await page.context().browser().close();
}
