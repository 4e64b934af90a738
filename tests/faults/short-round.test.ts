import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '$lib/server/platform/package-path';

const FAULTS = [
  'kill-all',
  'freeze-worker',
  'lose-answers',
  'empty-redis',
  'fill-worker-disk',
  'race-cancel',
];

test.runIf(process.platform === 'linux')(
  'a short round of faults leaves no violation',
  { timeout: 600_000 },
  async () => {
    const options = [
      '--seed',
      '1',
      '--runs',
      '90',
      '--faults',
      String(FAULTS.length),
      '--only',
      FAULTS.join(),
    ];
    const suite = spawn(process.execPath, ['--import', 'tsx', 'tests/faults/main.ts', ...options], {
      cwd: packagePath(),
    });
    onTestFinished(() => void suite.kill());
    let output = '';
    for (const stream of [suite.stdout, suite.stderr]) stream.on('data', (text) => (output += text));
    const [code] = await once(suite, 'close');
    expect(output).toContain('Violations: 0');
    expect(code).toBe(0);
  },
);
