import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { portable, type EventBatch, type OwnerEnding } from '$lib/protocol/dispatches';
import type { AgentEvent } from '$lib/protocol/events';
import type { Work } from '$lib/protocol/own-agents';
import { createClient, type Client } from '$lib/sdk/client';
import type { Connection } from '$lib/sdk/connection';
import { WAIT_FILE } from '$lib/domain/trees';
import { Capturer, remoteTrees, restoreTree } from '$lib/sdk/trees';
import { EventTail } from '../../../workers/agents/event-tail';
import type { Spawner } from '../../../workers/machines/spawner-client';
import { remove } from './home';
import { insist } from './insist';
import { SpanSink } from './otlp';
import { runCommand, runFunction, type Site } from './subject';
import type { Version } from './versions';

export interface Bench {
  connection: Connection;
  /** Where runs get their folders. */
  dir: string;
  spawner: Spawner;
}

export interface Stops {
  /** Stops the agent. How it ended is still reported. */
  cancelled: AbortSignal;
  /** Stops the reporting too. */
  leaving: AbortSignal;
}

/** Sends batches in order, each until the server has it. The events file holds what waits meanwhile. */
function eventSender(
  site: Site,
  api: Client,
  capture: () => Promise<string>,
  signal: AbortSignal,
): (events: AgentEvent[]) => Promise<void> {
  const { work, workspace } = site;
  const waitFile = join(workspace, WAIT_FILE);
  let count = 0;

  async function captureAsked(events: AgentEvent[]): Promise<EventBatch['capture']> {
    const step = events
      .flatMap((event) => (event.type === 'step' && event.capture ? [event.step] : []))
      .at(-1);
    if (step === undefined) return undefined;
    const late = !existsSync(waitFile);
    return { step, late, tree: await capture().finally(() => late || rm(waitFile, { force: true })) };
  }

  return async (events) => {
    const time = Date.now();
    const timed = events.map((event) => (event.type === 'metrics' ? { time, ...event } : event));
    const batch = {
      id: work.id,
      number: ++count,
      events: portable(timed),
      capture: await captureAsked(events),
    };
    await insist(signal, () => api('POST /dispatches/:id/events', batch));
  };
}

async function execute(site: Site, api: Client, spawner: Spawner, signal: AbortSignal): Promise<OwnerEnding> {
  const { work, version, workspace, events } = site;
  const trees = remoteTrees(api);
  await insist(site.signal, async () => {
    await remove(workspace);
    await mkdir(workspace, { recursive: true });
    await restoreTree(trees, work.tree, workspace, { signal: site.signal });
  });
  const capturer = new Capturer(workspace, trees, { whole: true, without: [WAIT_FILE], signal });
  const capture = async (): Promise<string> => (await insist(signal, () => capturer.capture())).tree;

  await writeFile(events, '');
  const tail = new EventTail(events, eventSender(site, api, capture, signal));
  const warnings: string[] = [];
  const { command } = version.agent;
  const ran = await (command ? runCommand(site, command, spawner) : runFunction(site)).finally(async () => {
    await site.spans.finish().catch((error: Error) => warnings.push(error.message));
    warnings.push(...site.spans.warnings, ...(await tail.finish().catch((error: Error) => [error.message])));
  });
  return { kind: 'finished', ...ran, warnings, tree: await capture() };
}

/** Fetches the workspace, runs the agent in it and reports how that ended. Rejects when the copy is leaving. */
export async function carryOut(
  { connection, dir, spawner }: Bench,
  work: Work,
  version: Version | undefined,
  { cancelled, leaving: signal }: Stops,
): Promise<OwnerEnding> {
  const api = createClient({ ...connection, signal });
  const report = async (ending: OwnerEnding): Promise<OwnerEnding> => {
    await insist(signal, () => api('POST /dispatches/:id/ending', { id: work.id, ending }));
    return ending;
  };
  const folder = join(dir, `run-${crypto.randomUUID().slice(0, 13)}`);
  try {
    if (!version) throw new Error('it does not serve this version of the agent.');
    const events = join(folder, 'events.jsonl');
    const site = {
      work,
      version,
      signal: cancelled,
      workspace: join(folder, 'workspace'),
      events,
      spans: new SpanSink(events),
    };
    return await report(await execute(site, api, spawner, signal));
  } catch (error) {
    if (cancelled.aborted) return await report({ kind: 'cancelled' });
    return await report({
      kind: 'errored',
      error: `crossrun dev could not carry out the run: ${(error as Error).message}`,
    });
  } finally {
    await remove(folder);
  }
}
