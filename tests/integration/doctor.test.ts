import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchDir } from '../support/app';
import { startInstance, type Instance } from '../support/instance';
import { freePort } from '../support/port';
import { crossrun } from '../support/start';

let instance: Instance;
beforeAll(async () => void (instance = await startInstance({ workers: 0 })));
afterAll(() => instance.close());

async function doctor(env: Record<string, string>) {
  const { code, stdout } = await crossrun(['doctor', '--json'], env).closed;
  const { checks } = JSON.parse(stdout);
  const having = (wanted: string): Record<string, string> =>
    Object.fromEntries(
      checks
        .filter(({ status }) => status === wanted)
        .map(({ name, detail, remedy = '' }) => [name, `${detail} ${remedy}`]),
    );
  return { code, problems: having('problem'), skipped: Object.keys(having('skipped')) };
}

const saying = (text: RegExp) => expect.stringMatching(text);

test('before the first start, nothing is missing and nothing is made', async () => {
  const CROSSRUN_DATA = join(scratchDir(), 'data');
  expect(await doctor({ CROSSRUN_DATA, PORT: String(await freePort()) })).toEqual({
    code: 0,
    problems: {},
    skipped: ['Secret key', 'Server', 'Token'],
  });
  expect(existsSync(CROSSRUN_DATA)).toBe(false);
});

test('beside a running server, every check passes', async () => {
  expect(await doctor(instance.env)).toEqual({ code: 0, problems: {}, skipped: [] });
});

test('a wrong key, token and Redis are each named, with the remedy', async () => {
  const { code, problems } = await doctor({
    ...instance.env,
    CROSSRUN_SECRET_KEY: 'another key altogether',
    CROSSRUN_TOKEN: 'revoked',
    REDIS_URL: `unix://${scratchDir()}/redis.sock`,
  });
  expect([code, problems]).toEqual([
    1,
    {
      Redis: saying(/cannot be used.*REDIS_URL/),
      'Secret key': saying(/another key than CROSSRUN_SECRET_KEY/),
      Token: saying(/does not accept CROSSRUN_TOKEN.*settings\/tokens/),
    },
  ]);
});

test('so are a taken port, a lost key and data of a missing PostgreSQL', async () => {
  const CROSSRUN_DATA = scratchDir();
  mkdirSync(join(CROSSRUN_DATA, 'postgres'));
  writeFileSync(join(CROSSRUN_DATA, 'postgres/PG_VERSION'), '99\n');
  expect((await doctor({ CROSSRUN_DATA, PORT: instance.env.PORT! })).problems).toEqual({
    PostgreSQL: saying(/PostgreSQL 99, which is not installed/),
    Port: saying(/already in use.*Set PORT/),
    'Secret key': saying(/secret.key is missing/),
  });
});

test('a computer that only calls a server needs no programs', async () => {
  const CROSSRUN_URL = `http://127.0.0.1:${await freePort()}`;
  expect((await doctor({ CROSSRUN_URL, CROSSRUN_DATA: scratchDir(), PATH: scratchDir() })).problems).toEqual({
    Server: saying(/Nothing answers.*CROSSRUN_URL/),
  });
});
