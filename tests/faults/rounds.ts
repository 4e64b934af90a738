import { join } from 'node:path';
import { packagePath } from '$lib/server/platform/package-path';
import { FAULTS, needsSmallDisks } from './faults';
import { options } from './options';
import { isSmallDisk } from './rig/disks';
import { seeded, type Random } from './rig/random';
import { buildStack } from './rig/stack';
import { copyWithoutLease } from './rig/without-lease';
import { playRound } from './round';

const FAULTS_A_ROUND = 100;
const MOST_PRINTED = 30;

const dir = process.env.FAULTS_DIR!;
const bin = options.withoutLease ? copyWithoutLease(join(dir, 'patched')) : packagePath('server/bin.js');

let kinds = options.only ?? Object.keys(FAULTS);
if (kinds.some((kind) => !FAULTS[kind])) throw new Error(`Choose from ${Object.keys(FAULTS).join(', ')}.`);
if (!isSmallDisk(join(dir, 'servers'))) {
  console.log('This system allows no mount namespace, so no disk is filled.');
  kinds = kinds.filter((kind) => !needsSmallDisks(kind));
}

/** Like cards, so that each kind comes as often as any other. */
const deal = (count: number, random: Random) =>
  Array.from({ length: Math.ceil(count / kinds.length) }, () => random.shuffled(kinds))
    .flat()
    .slice(0, count);

const tables = {
  Faults: new Map<string, number>(),
  Checked: new Map<string, number>(),
  'Lost trials': new Map<string, number>(),
};
const add = (table: Map<string, number>, name: string, count = 1) =>
  table.set(name, (table.get(name) ?? 0) + count);
const violations: string[] = [];

// Each round has the next seed, so that it can be played again alone.
for (let left = options.faults, seed = options.seed; left > 0; left -= FAULTS_A_ROUND, seed++) {
  console.log(`Round with seed ${seed}`);
  const random = seeded(seed);
  const faults = deal(Math.min(left, FAULTS_A_ROUND), random);
  const stack = await buildStack(dir, `round-${seed}`, bin);
  const abandon = () => void stack.stop().finally(() => process.exit(1));
  process.on('SIGINT', abandon).on('SIGTERM', abandon);
  const found = await playRound(stack, faults, options.runs, random.split()).finally(() => stack.stop());
  process.off('SIGINT', abandon).off('SIGTERM', abandon);
  for (const kind of faults) add(tables.Faults, kind);
  for (const [name, count] of Object.entries(found.figures)) add(tables.Checked, name, count);
  for (const cause of found.losses) add(tables['Lost trials'], cause.split('\n')[0]!.slice(0, 100));
  for (const violation of found.violations.slice(0, MOST_PRINTED)) console.log(`✗ ${violation}`);
  const figures = Object.entries({ ...found.figures, violations: found.violations.length });
  console.log(figures.map(([name, count]) => `${count} ${name}`).join(', '));
  violations.push(...found.violations);
}

for (const [title, table] of Object.entries(tables)) {
  console.log(`\n${title}`);
  for (const [name, count] of [...table].sort()) console.log(`${String(count).padStart(9)}  ${name}`);
}
console.log(`\nViolations: ${violations.length}`);
if (!options.withoutLease) process.exit(violations.length === 0 ? 0 : 1);
const noticed = violations.some((violation) => violation.endsWith('after it had ended'));
console.log(`The checker ${noticed ? 'noticed' : 'missed'} that the lease condition was removed.`);
process.exit(noticed ? 0 : 1);
