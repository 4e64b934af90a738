import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const system = new URL('../../server/setup/system.js', import.meta.url).href;

/** Sets up on a computer whose PATH holds only stand-ins for the package manager, which note their calls. */
function setUp({
  uid,
  sudo = true,
  env = {},
}: {
  uid: number;
  sudo?: boolean;
  env?: Record<string, string>;
}) {
  const bin = mkdtempSync(join(tmpdir(), 'crossrun-programs-'));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  const calls = join(bin, 'calls');
  for (const name of ['apt-get', 'service', 'systemctl', 'update-rc.d']) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho ${name} "$@" >> '${calls}'\n`, { mode: 0o755 });
  }
  if (sudo) writeFileSync(join(bin, 'sudo'), '#!/bin/sh\nshift; exec /bin/sh "$@"\n', { mode: 0o755 });
  const script = `
    import { existsSync } from 'node:fs';
    import { installPrograms } from '${system}';
    process.getuid = () => ${uid};
    await installPrograms([
      { name: 'Present', find: () => true, apt: 'present' },
      { name: 'Absent', find: () => existsSync('${calls}'), apt: 'absent', service: 'absent-server' },
    ]);`;
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    env: { PATH: bin, ...env },
    encoding: 'utf8',
  });
  return { status, stderr, calls: existsSync(calls) ? readFileSync(calls, 'utf8') : '' };
}

test.each([{ uid: 0 }, { uid: 1000, env: { CI: 'true' } }])(
  'with %o, what is missing is installed unasked and its service switched off',
  (computer) => {
    const { status, calls } = setUp(computer);
    expect(status).toBe(0);
    expect(calls).toMatch(/^apt-get update\napt-get install -y --no-install-recommends absent\n/);
    expect(calls).toMatch(
      /disable --now absent-server|absent-server stop\nupdate-rc.d absent-server disable/,
    );
  },
);

test('with nobody to ask, it shows the one command and runs nothing', () => {
  const { status, stderr, calls } = setUp({ uid: 1000 });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Crossrun needs Absent\. To install:\n\n {2}sudo sh -c 'apt-get update; [^\n]+'\n/);
  expect(calls).toBe('');
});

test('without sudo, it shows the command to ask an administrator for', () => {
  const { stderr, calls } = setUp({ uid: 1000, sudo: false, env: { CI: 'true' } });
  expect(stderr).toMatch(
    /^Crossrun needs Absent\. Ask an administrator to run this as root:\n\n {2}apt-get update; /,
  );
  expect(calls).toBe('');
});
