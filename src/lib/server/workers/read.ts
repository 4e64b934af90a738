import { and, eq } from 'drizzle-orm';
import { found } from '$lib/domain/refusal';
import { MACHINE_KINDS } from '$lib/protocol/machines';
import type { Fleet, Wait, WorkerView } from '$lib/protocol/workers';
import type { Actor } from '../access/actor';
import { experiments } from '../experiments/schema';
import type { App } from '../platform/app';
import { among, snapshot, type Db } from '../platform/db';
import { runs } from '../runs/schema';
import { findWorkers, stateOf, trialsOf, type KnownWorker } from './registry';
import { fleetVersions } from './version';
import { countAhead, findWaiting } from './waiting';

function viewOf(known: KnownWorker, names: Map<string, string>): WorkerView {
  const { id, hostname, pid, capacity, silent } = known;
  // What a silent worker held has gone to others.
  const load = silent ? [] : known.load;
  return {
    id,
    hostname,
    pid,
    state: stateOf(known),
    capacity,
    machines: MACHINE_KINDS.map((kind) => ({
      kind,
      problem: known.machines[kind],
      trials: trialsOf({ load }, kind),
    })),
    trials: trialsOf({ load }),
    experiments: load.flatMap(({ experimentId, trials }) => {
      const name = names.get(experimentId);
      return name === undefined ? [] : [{ id: experimentId, name, trials }];
    }),
    startedAt: known.startedAt.toISOString(),
    seenAt: known.seenAt.toISOString(),
  };
}

/** Workers serve every project. Of the others' work, it tells only how many trials there are. */
export async function findFleet(db: Db, projectId: string): Promise<Fleet | undefined> {
  const [stream] = await fleetVersions(db, [projectId]);
  if (!stream) return undefined;
  const known = await findWorkers(db);
  const inHand = known.flatMap(({ load }) => load.map(({ experimentId }) => experimentId));
  const own = await db
    .select({ id: experiments.id, name: experiments.name })
    .from(experiments)
    .where(and(eq(experiments.projectId, projectId), among(experiments.id, inHand)));
  const names = new Map(own.map(({ id, name }) => [id, name]));
  return {
    version: stream.version,
    workers: known.map((worker) => viewOf(worker, names)),
    waiting: await findWaiting(db, projectId, known),
  };
}

export async function getFleet(app: App, actor: Actor): Promise<Fleet> {
  return found(await snapshot(app.db, (tx) => findFleet(tx, actor.projectId)), 'project');
}

async function waitOf(db: Db, projectId: string, id: string): Promise<(Wait & { queued: number }) | null> {
  const [one] = await findWaiting(db, projectId, await findWorkers(db), eq(experiments.id, id));
  return one ? { reason: one.reason, message: one.message, queued: one.queued } : null;
}

export async function getExperimentWait(
  app: App,
  { projectId }: Actor,
  { id }: { id: string },
): Promise<{ waiting: (Wait & { queued: number }) | null }> {
  const [experiment] = await app.db
    .select({ id: experiments.id })
    .from(experiments)
    .where(and(eq(experiments.id, id), eq(experiments.projectId, projectId)));
  return { waiting: await waitOf(app.db, projectId, found(experiment, 'experiment').id) };
}

export function getRunWait(
  app: App,
  { projectId }: Actor,
  { id }: { id: string },
): Promise<{ version: number; waiting: (Wait & { ahead: number }) | null }> {
  return snapshot(app.db, async (tx) => {
    const { experimentId, position, status, armId } = runs;
    const [row] = await tx
      .select({ experimentId, position, status, armId })
      .from(runs)
      .where(and(eq(runs.id, id), eq(runs.projectId, projectId)));
    const run = found(row, 'run');
    const [stream] = await fleetVersions(tx, [projectId]);
    const wait = run.status === 'queued' && run.armId ? await waitOf(tx, projectId, run.experimentId) : null;
    return {
      version: found(stream, 'project').version,
      waiting: wait && { reason: wait.reason, message: wait.message, ahead: await countAhead(tx, run) },
    };
  });
}
