import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Refusal } from '$lib/domain/refusal';
import { insist, repeat } from '../rig/patience';
import { Program } from '../rig/program';
import type { Stack } from '../rig/stack';

const REST_MS = 250;
const POINTS_A_BATCH = 50;
const SPANS_A_BATCH = 5;

export type Scripts = Awaited<ReturnType<typeof startScripts>>;

/** Three scripts that report without a pause: through the SDK, MLflow's protocol and OTLP. */
export async function startScripts(stack: Stack) {
  const { url, token } = stack.connection;
  /** By run, how many points were acknowledged. Each one's value is its step, from 0. */
  const points = new Map<string, number>();
  /** The names of the spans that were acknowledged. */
  const spans: string[] = [];

  const post = (path: string, message: object) =>
    insist(async () => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(message) });
      if (response.ok) return response.json();
      throw new Refusal(
        response.status < 429 ? 'invalid' : 'unavailable',
        `${path}: ${await response.text()}`,
      );
    });

  const sdk = new Program({
    name: 'the SDK script',
    command: [fileURLToPath(new URL('sdk-script.js', import.meta.url))],
    env: () => stack.clientEnv('sdk'),
    log: stack.log('sdk'),
    onMessage: ({ runId, acknowledged }) => points.set(runId, acknowledged),
  });
  stack.programs.push(sdk);
  await sdk.start();

  const mlflow = (call: string, message: object) => post(`/api/2.0/mlflow/${call}`, message);
  const { run } = await mlflow('runs/create', await mlflow('experiments/create', { name: 'MLflow' }));
  const mlflowRun: string = run.info.run_id;
  async function logBatch() {
    const first = points.get(mlflowRun) ?? 0;
    const steps = Array.from({ length: POINTS_A_BATCH }, (_, index) => first + index);
    const metrics = steps.map((step) => ({ key: 'value', step, value: step, timestamp: Date.now() }));
    await mlflow('runs/log-batch', { run_id: mlflowRun, metrics });
    points.set(mlflowRun, first + POINTS_A_BATCH);
  }

  /** Children first and the root last, in three requests, as an exporter sends them. */
  async function exportTrace() {
    const [traceId, rootId] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex'));
    const time = `${Date.now()}000000`;
    const spanOf = (spanId = rootId, parentSpanId?: string) => ({
      ...{ traceId, spanId, parentSpanId, name: `exported ${spanId}` },
      ...{ startTimeUnixNano: time, endTimeUnixNano: time },
    });
    const children = () =>
      Array.from({ length: SPANS_A_BATCH }, () => spanOf(randomBytes(8).toString('hex'), rootId));
    for (const batch of [children(), children(), [spanOf()]]) {
      await post('/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans: batch }] }] });
      spans.push(...batch.map(({ name }) => name));
    }
  }

  const stops = [repeat(REST_MS, logBatch), repeat(3 * REST_MS, exportTrace), () => sdk.end('SIGTERM')];
  return { points, spans, sdk, mlflowRun, stop: () => Promise.all(stops.map((stop) => stop())) };
}
