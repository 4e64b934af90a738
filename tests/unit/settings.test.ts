import { expect, test } from 'vitest';
import { invalid, Refusal } from '$lib/domain/refusal';
import { loadSettings } from '$lib/server/platform/config';
import { failureOf } from '../../server/cli/failure';

test('the defaults listen on loopback and allow no host machine', () => {
  expect(loadSettings({ PORT: '', DATABASE_URL: '' })).toMatchObject({
    host: '127.0.0.1',
    port: 4700,
    publicUrl: 'http://127.0.0.1:4700',
    databaseUrl: undefined,
    capacity: 64,
    allowHost: false,
    graceSeconds: 10,
    leaseSeconds: 15,
  });
});

test.each([
  [{ HOST: '0.0.0.0', PORT: '80' }, 'http://127.0.0.1'],
  [{ HOST: '::1' }, 'http://[::1]:4700'],
  [{ CROSSRUN_PUBLIC_URL: 'https://Lab.example.com/' }, 'https://lab.example.com'],
])('links for %o start with %s', (env, publicUrl) => {
  expect(loadSettings(env).publicUrl).toBe(publicUrl);
});

test.each([
  ['PORT', 'eighty'],
  ['PORT', '70000'],
  ['PORT', '47.5'],
  ['HOST', 'http://lab'],
  ['DATABASE_URL', 'mysql://root:hunter2@db/app'],
  ['REDIS_URL', 'cache:6379'],
  ['CROSSRUN_SECRET_KEY', 'hunter2'],
  ['CROSSRUN_PUBLIC_URL', 'https://example.com/crossrun'],
  ['CROSSRUN_CAPACITY', '-3'],
  ['CROSSRUN_ALLOW_HOST', 'maybe'],
  ['CROSSRUN_GRACE_SECONDS', '10s'],
  ['CROSSRUN_LOG', 'loud'],
])('%s=%s is refused in one line that names it and not its value', (name, value) => {
  const load = () => loadSettings({ [name]: value });
  expect(load).toThrow(new RegExp(`^${name} must be [^\\n]+\\.$`));
  expect(load).not.toThrow(value);
});

test('a refusal prints each issue once, one a line, and exits with 2', () => {
  const issues = [
    { path: 'tasks.0', message: 'It has no prompt.' },
    { path: '', message: 'No agent is named.' },
  ];
  const lines = 'tasks.0: It has no prompt.\nNo agent is named.';
  expect(failureOf(invalid(issues))).toEqual({ text: lines, exitCode: 2 });
  expect(failureOf(new Refusal('invalid', 'Not launched.', issues)).text).toBe(`Not launched.\n${lines}`);
  expect(failureOf(new Error('It broke.'))).toEqual({ text: 'It broke.', exitCode: 3 });
});
