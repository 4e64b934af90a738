import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '$lib/server/platform/package-path';

/** Where the built code makes a write conditional on its trial's lease, and what takes its place. */
const CONDITIONS: [RegExp, string][] = [
  [/(function holdsLease\(run, trialId\) \{)/, '$1 return run !== undefined;'],
  [/const leased = trialId \?/, 'const leased = false ?'],
];

/** Copies the built code into `dir` without the lease condition, and answers with the copy's command. */
export function copyWithoutLease(dir: string) {
  mkdirSync(dir);
  for (const path of ['package.json', 'server', 'build/node'])
    cpSync(packagePath(path), join(dir, path), { recursive: true });
  for (const path of ['node_modules', 'drizzle']) symlinkSync(packagePath(path), join(dir, path));
  const built = join(dir, 'build/node');
  const files = readdirSync(built).flatMap((name) => (name.endsWith('.js') ? join(built, name) : []));
  for (const [condition, replacement] of CONDITIONS) {
    const file = files.find((path) => condition.test(readFileSync(path, 'utf8')));
    if (!file) throw new Error(`The built code no longer holds ${condition}.`);
    writeFileSync(file, readFileSync(file, 'utf8').replace(condition, replacement));
  }
  return join(dir, 'server/bin.js');
}
