import type { Server } from '../server';
import type { Input } from '$lib/protocol/api';

/** Values for a read's path and required inputs. */
export type Sample = Record<string, string | number>;
/** By the collection that an address names, and then by a label. */
export type Samples = Record<string, Record<string, Sample>>;

const mapped = async <From, To>(values: Record<string, From>, map: (value: From) => Promise<To>) =>
  Object.fromEntries(
    await Promise.all(Object.entries(values).map(async ([label, value]) => [label, await map(value)])),
  ) as Record<string, To>;

/** Of each kind of thing in the filled project, a small one and the largest. */
export async function findSamples({ api }: Server): Promise<Samples> {
  const first = <T>({ items }: { items: T[] }) => items[0]!;
  const idOf = async (list: Promise<{ items: { id: string }[] }>) => ({ id: first(await list).id });
  const names = {
    small: 'Small 0',
    large: 'Large',
    training: 'Training 0',
    sweep: 'Sweep',
    traces: 'Traces',
  };
  const ids = await mapped({ ...names, long: 'Long', deep: 'Deep' }, async (q) => {
    const { items } = await api('GET /experiments', { q });
    return items.find(({ name }) => name === q)!.id;
  });
  const runIn = (id: string) => api('GET /experiments/:id/runs/:position', { id, position: 0 });
  const trialOf = async (runId: string) => first(await api('GET /runs/:id/trials', { id: runId })).id;

  const experiments = await mapped(names, async (name) => {
    const id = ids[Object.keys(names).find((label) => names[label as 'small'] === name)!]!;
    const agent = name === 'Large' ? 'plain' : 'telling';
    return { id, key: 'loss', a: `${agent}-0`, b: `${agent}-1`, baseline: id, position: 0, revision: 1 };
  });
  const runs = await mapped({ small: ids.small!, long: ids.long!, deep: ids.deep! }, async (experimentId) => {
    const { id } = await runIn(experimentId);
    return { id, key: 'loss', step: 1, trial: experimentId === ids.long ? 'none' : await trialOf(id) };
  });
  const { id: runId, trial } = runs.small!;
  const trials = await mapped({ small: trial, deep: runs.deep!.trial }, async (id) => ({
    id,
    position: 0,
    side: 'output',
    image: 0,
    q: 'look at 99',
    beside: trial,
  }));
  const studied = { small: ids.small!, large: ids.large! };
  const versions = await mapped(studied, async (id) => {
    const [all, failures] = (await api('GET /experiments/:id/versions', { id })).items;
    return { id: all!.id, other: failures!.id, run: (await runIn(id)).id };
  });
  const capture = first(await api('GET /runs/:id/captures', { id: runId }));
  const { hash } = await api('POST /files', { body: 'a' });
  const { id: tree } = await api('POST /trees', {
    entries: [{ path: 'a.txt', kind: 'file', mode: 0o644, hash, size: 1 }],
  });
  await api('PATCH /trials/:id', { id: trial, title: 'Edited' });
  await api('POST /attributions', { sessions: ['session-0'], runId });

  const definition = async (collection: string, key?: string) => {
    const found = first(await api(`GET /${collection as 'tasks'}`, { key }));
    return { id: found.id, key: found.key };
  };
  const subject = async (key: string, content: Input<'POST /agents'>['content']) => ({
    id: (await api('POST /agents', { key, content, replace: true })).id,
    key,
  });
  const one = (sample: Sample) => ({ one: sample });
  return {
    experiments,
    runs,
    trials,
    versions,
    evaluations: await mapped(studied, (experimentId) => idOf(api('GET /evaluations', { experimentId }))),
    comparisons: one(await idOf(api('GET /comparisons', {}))),
    tasks: one(await definition('tasks', 'task-0')),
    agents: { small: await definition('agents', 'telling-0'), large: await definition('agents', 'plain-0') },
    workflows: one(await subject('chain', { chain: ['plain-0', 'plain-1'] })),
    simulations: one(await subject('seeded', { command: 'cat', seed: 1 })),
    machines: one(await definition('machines')),
    rubrics: one(await definition('rubrics')),
    assets: one(await definition('assets')),
    objectives: one(await definition('objectives')),
    schedules: one(await idOf(api('GET /schedules', {}))),
    sessions: one(await idOf(api('GET /sessions', {}))),
    captures: one({ id: capture.id }),
    trees: one({ id: tree, from: 'empty' }),
    files: one({ hash }),
    texts: one({ name: `title:${trial}`, number: 1 }),
    streams: one({ stream: `experiment:${ids.large}` }),
    firings: one({ cron: '0 3 * * *' }),
    invitations: one({ secret: (await api('POST /invitations', {})).url.split('/').at(-1)! }),
  };
}
