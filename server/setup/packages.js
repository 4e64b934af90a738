import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.js';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean, license?: string, dependencies?: object }>}
 */
export function packagesIn(lockFile) {
  const path = join(ROOT, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

/**
 * Installs unless npm's record of node_modules, which it writes last, agrees with the lock file.
 * @returns {Promise<void>}
 */
async function installMissing() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isCurrent = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (isCurrent) return;
  console.error('Installing packages…');
  // The build needs the development packages, which NODE_ENV=production would leave out.
  await run('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}

/** @returns {Promise<void>} */
export async function installPackages() {
  await installMissing();
  // Every tool reads tsconfig.json, which extends this generated file.
  if (!existsSync(join(ROOT, '.svelte-kit/tsconfig.json'))) {
    await run(process.execPath, ['node_modules/@sveltejs/kit/svelte-kit.js', 'sync']);
  }
}
