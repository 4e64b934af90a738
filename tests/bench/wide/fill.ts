// At scale 1: 200 experiments, 100,000 runs, 50 million points and 2 million spans. A small experiment has the
// same size at every scale, and there are more of them.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ExperimentDocumentInput } from '$lib/protocol/launch';
import { followExperiment } from '$lib/sdk/follow';
import { logSeries, numberedTasks, SAYS_YES } from '../../fixtures/results';
import { claudeSession, EXCHANGES } from '../../fixtures/transcripts';
import { inParallel, timed } from '../measure';
import type { Server } from '../server';

const KEYS = ['loss', 'accuracy', 'reward', 'entropy', 'rate'];
const POINTS_A_REPORT = 20_000;
const SPANS_A_REQUEST = 1_200;
export const EVENTS = [
  { type: 'metrics', step: 1, values: { loss: 1 } },
  { type: 'step', step: 1, record: { note: 'first' } },
  { type: 'span', name: 'look', input: 'in', output: 'data:image/png;base64,AAAA' },
];

/** Four agents, of which each later one passes more tasks. */
export function agentsThat(prefix: string, events: object[], before = 'true') {
  const lines = [{ type: 'usage', costUsd: 0.01 }, ...events].map((event) => `'${JSON.stringify(event)}'`);
  return [3, 4, 5, 7].map((every, place) => ({
    key: `${prefix}-${place}`,
    command: `read n; ${before}; printf '%s\\n' ${lines.join(' ')} >> "$CROSSRUN_EVENTS"; [ $((n % ${every})) = 0 ] && echo no || echo yes`,
  }));
}

async function launch(server: Server, document: ExperimentDocumentInput) {
  const settings = { machine: 'host', concurrency: 32, rubric: SAYS_YES, objective: 'pass' };
  const launched = await server.api('POST /experiments', { ...settings, ...document });
  return (await followExperiment(server, launched, {})).id;
}

const curve = (length: number, seed: number, first = 0) =>
  Array.from({ length }, (_, at) => Math.round(1e4 * Math.sin(seed + (first + at) / 50)) / 1e4);

/** Every tenth run is the parent of the next two. */
async function track({ api }: Server, experiment: string, runs: number, steps: number) {
  const prefix = randomBytes(8).toString('hex');
  const idOf = (n: number) => prefix + String(n).padStart(8, '0');
  let experimentId = '';
  await inParallel(runs, 8, async (n) => {
    const id = idOf(n);
    const params = Object.fromEntries(Array.from({ length: 8 }, (_, k) => [`p${k}`, `${n % (k + 3)}`]));
    ({ experimentId } = await api('POST /tracked-runs', {
      id,
      experiment,
      name: `run-${n}`,
      parentId: n % 10 === 1 || n % 10 === 2 ? idOf(n - (n % 10)) : undefined,
      params: { ...params, seed: n, rate: `${1 + (n % 97)}e-4` },
      tags: { team: `team-${n % 4}` },
    }));
    if (steps > POINTS_A_REPORT) {
      for (let first = 0; first < steps; first += POINTS_A_REPORT)
        await logSeries(api, id, 'loss', curve(POINTS_A_REPORT, n, first), first);
    } else {
      const at = Array.from({ length: steps }, (_, step) => step);
      const series = KEYS.map((key, k) => ({ key, steps: at, times: at, values: curve(steps, n + k) }));
      await api('POST /runs/:id/report', { id, series });
    }
    await api('POST /runs/:id/status', { id, status: n % 9 === 8 ? 'errored' : 'passed' });
  });
  return experimentId;
}

async function trace({ url, token }: Server, service: string, traces: number, spans: number) {
  const prefix = randomBytes(8).toString('hex');
  const hex = (n: number) => (n + 1).toString(16).padStart(16, '0');
  const attribute = (key: string, stringValue: string) => ({ key, value: { stringValue } });
  const began = Date.now();
  const spanAt = (index: number, step = index % spans) => ({
    traceId: prefix + hex(Math.floor(index / spans)),
    spanId: hex(step),
    parentSpanId: step ? hex(0) : undefined,
    name: step ? `step-${step % 20}` : 'request',
    startTimeUnixNano: `${began + index}000000`,
    endTimeUnixNano: `${began + index + (step ? 1 : spans)}000000`,
    attributes: [
      attribute('input.value', `look at ${step}`),
      attribute('output.value', 'a line '.repeat(20)),
    ],
  });
  const total = traces * spans;
  await inParallel(Math.ceil(total / SPANS_A_REQUEST), traces > 1 ? 4 : 1, async (request) => {
    const first = request * SPANS_A_REQUEST;
    const some = Array.from({ length: Math.min(SPANS_A_REQUEST, total - first) }, (_, n) =>
      spanAt(first + n),
    );
    const resource = { attributes: [attribute('service.name', service)] };
    const answer = await fetch(`${url}/v1/traces`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: some }] }] }),
    });
    assert(answer.ok, await answer.text());
  });
}

/** Two versions and an evaluation. */
async function study({ api }: Server, id: string) {
  await api('POST /experiments/:id/versions', { id, label: 'Failures', filter: { status: ['failed'] } });
  await api('POST /experiments/:id/versions', { id, label: 'All' });
  const evaluation = await api('POST /evaluations', { mode: 'retrospective', experimentId: id });
  while ((await api('GET /evaluations/:id', evaluation)).status === 'grading') await sleep(100);
  await api('POST /comparisons', { candidates: [{ evaluationId: evaluation.id }] });
}

/** One of each thing of which a project has few. */
async function furnish({ api }: Server) {
  const file = { path: 'a.txt', ...(await api('POST /files', { body: 'a' })) };
  await api('POST /assets', { key: 'files', content: { files: [file] } });
  await api('POST /rubrics', { key: 'says-yes', content: { criteria: SAYS_YES } });
  await api('POST /objectives', { key: 'pass', content: { goal: 'Pass', measures: [{ key: 'passRate' }] } });
  const document = { machine: 'host', tasks: numberedTasks(1), agents: agentsThat('plain', []) };
  const { id } = await api('POST /schedules', { cron: '0 3 * * *', document });
  await api('PATCH /schedules/:id', { id, paused: true });
}

export async function fill(server: Server, scale: number) {
  const { api } = server;
  const scaled = (count: number) => Math.ceil(count * scale);
  const parts: Record<string, () => Promise<unknown>> = {
    library: () => furnish(server),
    async 'small launches'() {
      await inParallel(scaled(100), 2, async (n) => {
        const agents = agentsThat('telling', EVENTS, 'echo $n > answer.txt');
        const id = await launch(server, { name: `Small ${n}`, tasks: numberedTasks(25), agents });
        await study(server, id);
        await api(
          'POST /runs/:id/again',
          await api('GET /experiments/:id/runs/:position', { id, position: 0 }),
        );
      });
    },
    async 'a large launch'() {
      const tasks = numberedTasks(scaled(10_000));
      await study(server, await launch(server, { name: 'Large', tasks, agents: agentsThat('plain', []) }));
    },
    'a sweep': () => track(server, 'Sweep', scaled(10_000), 200),
    'small trainings': () => inParallel(scaled(95), 1, (n) => track(server, `Training ${n}`, 20, 3_160)),
    'long trainings': () => track(server, 'Long', 10, scaled(1_000_000)),
    traces: () => trace(server, 'Traces', scaled(38_000), 48),
    'a long trace': () => trace(server, 'Deep', 1, scaled(100_000)),
    sessions: () =>
      inParallel(scaled(1_000), 4, async (n) => {
        const exchanges = Array.from({ length: 20 }, (_, at) => EXCHANGES[at % EXCHANGES.length]!);
        await api('POST /imports', { name: `${n}.jsonl`, body: claudeSession(`session-${n}`, exchanges) });
      }),
  };
  const took = [];
  for (const [name, part] of Object.entries(parts))
    took.push(`${name} ${Math.round((await timed(part)) / 1000)} s`);
  console.log(`  Filled at scale ${scale}: ${took.join(', ')}`);
}
