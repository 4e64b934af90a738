import { run as runRow } from '$lib/protocol/runs';
import type { Frame, StreamName } from '$lib/protocol/streams';
import type { Client } from '$lib/sdk/client';

/** All that a page shows of one stream, by a name for each part. */
export type Shown = Map<string, unknown>;

export interface View {
  stream: StreamName;
  /** Its parts are no older than its version. */
  load(api: Client): Promise<{ version: number; parts: [string, unknown][] }>;
  /** The parts that a frame changes. A deleted one has no value. */
  changes(frame: never): [string, unknown?][];
}

const limit = 1000;
const byId = <T extends { id: string }>(rows: T[]) => rows.map((row): [string, T] => [row.id, row]);
const gone = (ids: string[]) => ids.map((id): [string] => [id]);

export const projectView = (id: string): View => ({
  stream: `project:${id}`,
  async load(api) {
    const { version, items } = await api('GET /experiments', { limit });
    return { version, parts: byId(items) };
  },
  changes: ({ experiments, deleted }: Frame<'project'>) => [...byId(experiments), ...gone(deleted)],
});

export const experimentView = (id: string): View => ({
  stream: `experiment:${id}`,
  async load(api) {
    const experiment = await api('GET /experiments/:id', { id });
    const { items } = await api('GET /experiments/:id/runs', { id, limit });
    return {
      version: experiment.version,
      parts: byId([experiment, ...items.map((row) => runRow.parse(row))]),
    };
  },
  changes: ({ experiment, runs, deleted }: Frame<'experiment'>) => [
    ...byId([experiment, ...runs]),
    ...gone(deleted),
  ],
});

type OfRun = Pick<Frame<'run'>, 'run' | 'trials' | 'spans'> & {
  series: Pick<Frame<'run'>['series'][number], 'trialId' | 'key' | 'last' | 'lastStep'>[];
};

const partsOfRun = ({ run, trials, spans, series }: OfRun): [string, unknown][] => [
  ...byId([run, ...trials]),
  ...spans.map((span): [string, unknown] => [`span ${span.trialId} ${span.position}`, span]),
  ...series.map((one): [string, unknown] => [`series ${one.trialId} ${one.key}`, [one.lastStep, one.last]]),
];

export const runView = (id: string): View => ({
  stream: `run:${id}`,
  async load(api) {
    const run = await api('GET /runs/:id', { id });
    const { items } = await api('GET /runs/:id/trials', { id });
    const trials = items.map(({ answer: _answer, stderr: _stderr, ...summary }) => summary);
    const pages = await Promise.all(trials.map((trial) => api('GET /trials/:id/spans', { id: trial.id })));
    const { items: series } = await api('GET /runs/:id/metrics', { id });
    const spans = pages.flatMap((page) => page.items);
    return { version: run.streamVersion, parts: partsOfRun({ run, trials, spans, series }) };
  },
  changes: partsOfRun,
});
