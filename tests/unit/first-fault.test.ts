import { expect, test } from 'vitest';
import { experimentDocument } from '$lib/protocol/launch';
import { issuesOf, tryParse } from '$lib/protocol/operation';
import { runReport, SERVICE_LIMITS } from '$lib/protocol/services';
import { report } from '$lib/protocol/tracking';

const many = <T>(value: T) => Array<T>(150_000).fill(value);
const variables = (prefix: string) =>
  Object.fromEntries(Array.from({ length: 2_500 }, (_, n) => [prefix + n, 'x']));
const large = { fields: { numbers: many(0) } };
const read = (task: object, agent: object = {}) =>
  tryParse(experimentDocument, {
    tasks: [{ key: 't', prompt: 'p', ...task }],
    agents: [{ key: 'a', command: 'cat', ...agent }],
  });
const pathsOf = ({ error }: ReturnType<typeof tryParse>) => issuesOf(error!).map(({ path }) => path);

test('a large value is explained up to its first fault, of whatever kind', () => {
  expect(pathsOf(read({ files: many({ path: '..', content: '' }) }))).toEqual(['tasks.0.files.0.path']);

  expect(pathsOf(tryParse(experimentDocument, { tasks: many(''), agents: ['a'] }))).toEqual(['tasks.0']);
  const series = many({ key: '', steps: [], times: [], values: [] });
  expect(pathsOf(tryParse(report, { id: 'run', series }))).toEqual(['series.0.key']);
  expect(pathsOf(read(large, { env: variables('-') }))).toHaveLength(1_000);
});

test('a list past its maximum is refused unread', () => {
  expect(pathsOf(read({ setup: many('') }))).toEqual(['tasks.0.setup']);
  expect(pathsOf(read({}, { secrets: many('-') }))).toEqual(['agents.0.secrets']);
});

test('a sound large value is read whole, and a small one still has every fault named', () => {
  const env = variables('V');
  expect(read(large, { env }).data?.agents[0]).toHaveProperty('env', env);
  expect(pathsOf(read({}, { secrets: ['-', '+'] }))).toHaveLength(2);
});

test("a service's ending waits until its events have been read, a part at a time", () => {
  const { events, ending } = runReport.parse({ events: many(0), ending: { kind: 'cancelled' } });
  expect([events?.length, ending]).toEqual([SERVICE_LIMITS.events, null]);
});
