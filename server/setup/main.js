// What the npm scripts run. It has to work before any package is installed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './build.js';
import { installPackages } from './packages.js';
import { ROOT, run } from './run.js';
import { installPrograms, installServers, PROGRAMS } from './system.js';
import { nodeProblem } from './node-version.js';
import { completePackage } from './complete-package.js';

/**
 * In this process, so that npm's signals reach it and no second Node stays in memory.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
async function crossrun(args) {
  process.argv = [process.execPath, join(ROOT, 'server/bin.js'), ...args];
  await import('../bin.js');
}

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const SCRIPTS = {
  async start(args) {
    // Its question comes before the long steps.
    await installServers();
    await installPackages();
    await build('node', 'pages');
    await crossrun(['start', ...args]);
  },
  async dev(args) {
    await installPackages();
    const { watchServer } = await import('./watch.js');
    await watchServer(() => process.emit('SIGUSR2', 'SIGUSR2'));
    await crossrun(['start', '--dev', ...args]);
  },
  async test(args) {
    await installPrograms(Object.values(PROGRAMS));
    await installPackages();
    await build('node', 'pages');
    await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args]);
  },
  // For `npm pack` and installs from git. npx runs it too, before every command in a checkout.
  async prepare() {
    if (process.env.npm_command === 'exec' && existsSync(join(ROOT, 'build/node/cli.js'))) return;
    await installPackages();
    await build('node', 'pages');
    completePackage();
  },
  async build([target]) {
    await installPackages();
    await (target === 'node' || target === 'pages' ? build(target) : build('node', 'pages'));
  },
};

try {
  const tooOld = nodeProblem();
  if (tooOld) throw new Error(tooOld);
  const [name = '', ...args] = process.argv.slice(2);
  const script = SCRIPTS[name];
  if (!script) throw new Error(`Name one of: ${Object.keys(SCRIPTS).join(', ')}.`);
  await script(args);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
