import { mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLog } from '$lib/server/platform/log';
import { openMachines } from '../../workers/machines';
import { hasRoom } from '../../workers/machines/disk-room';

vi.mock('node:fs', async (original) => ({ ...(await original<object>()), statfsSync: vi.fn() }));

const disk = (megabytes: number, entries = { files: 1e6, ffree: 1e6 }) =>
  vi.mocked(statfsSync).mockReturnValue({ bsize: 4096, bavail: megabytes * 256, ...entries } as never);

test('a disk is full when it lacks bytes, or entries where it counts them', () => {
  disk(8);
  expect([hasRoom('data', 'toStart'), hasRoom('data', 'toGoOn')]).toEqual([false, true]);
  disk(1000, { files: 1e6, ffree: 0 });
  expect(hasRoom('data', 'toGoOn')).toBe(false);
  disk(1000, { files: 0, ffree: 0 });
  expect(hasRoom('data', 'toStart')).toBe(true);
});

test('a worker does not start on a full disk, where its sandbox would stay out of use', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'crossrun-full-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  disk(0);
  await expect(openMachines({ dataDir, allowHost: false, log: createLog('silent') })).rejects.toThrow(
    'is full',
  );
});
