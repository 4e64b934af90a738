import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeLicenses } from './licenses.js';
import { ROOT } from './run.js';

/**
 * Adds to a finished build what only the package needs.
 * @returns {void}
 */
export function completePackage() {
  const schema = execFileSync(process.execPath, [join(ROOT, 'server/bin.js'), 'schema']);
  writeFileSync(join(ROOT, 'build/experiment.schema.json'), schema);
  writeLicenses();
}
