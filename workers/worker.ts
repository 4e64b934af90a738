import { createNodeRedisClient, Worker } from 'bullmq';
import { MACHINE_KINDS, type MachineKind } from '$lib/protocol/machines';
import { offerAllTickets, trialQueue, type TrialJob } from '$lib/server/experiments/tickets';
import { sweepOwnAgents } from '$lib/server/own-agents/sweep';
import type { App } from '$lib/server/platform/app';
import { every } from '$lib/server/platform/every';

import { createRedis } from '$lib/server/platform/redis';
import { reapLeases } from '$lib/server/runs/leases';
import { forgetSilentWorkers } from '$lib/server/workers/registry';
import type { WorkerRow } from '$lib/server/workers/schema';
import { startScheduler } from '$lib/server/schedules/scheduler';
import { FREE_EVERY_MS, freeUnused } from '$lib/server/storage/free';
import { markSilentRuns } from '$lib/server/tracking/silence';
import { startDeliveries } from '$lib/server/webhooks/deliver';
import { startGrading } from './grading';
import { HeldTrials } from './held-trials';
import { openMachines } from './machines';
import { createProcessor } from './processor';
import { RollCall } from './roll-call';
import { startTries } from './tries';
import { startOwnerChores } from '$lib/server/arms/chores';
import { analyseUnread } from '$lib/server/results/stored';
import { endStalledTransactions } from '$lib/server/platform/stalled';

/** Also how soon a cancel reaches the trial. */
const HEARTBEAT_EVERY_MS = 500;
const ROLL_CALL_EVERY_MS = 1_000;
const RECOVER_EVERY_MS = 2_000;
const SILENCE_EVERY_MS = 15_000;
const TIDY_EVERY_MS = 60_000;

export interface RunningWorker {
  figures(): Pick<WorkerRow, 'load' | 'machines'> & { leasesLost: number };
  stop(): Promise<void>;
}

export async function startWorker(app: App): Promise<RunningWorker> {
  const { config, db, log } = app;
  const machines = await openMachines({ ...config, log });
  const held = new HeldTrials(app);
  const handle = createProcessor(app, machines, held);
  const underWay = new Set<Promise<void>>();
  const rollCall = new RollCall(app, machines.problems, () => held.canTakeMore());
  let leasesLost = 0;

  async function take(data: TrialJob, kind: MachineKind): Promise<void> {
    // Its ticket stays listed, so another worker's recovery offers it again.
    if (rollCall.state !== 'serving') return;
    rollCall.count(data.experimentId, kind, 1);
    const job = handle(data).catch((error: unknown) => log.error(error));
    underWay.add(job);
    await job;
    underWay.delete(job);
    rollCall.count(data.experimentId, kind, -1);
  }

  const redis = createRedis(config.redisUrl, log);
  const connection = createNodeRedisClient(redis);
  const consumers = MACHINE_KINDS.filter((kind) => machines.problems[kind] === null).flatMap((kind) =>
    [false, true].map((reserve) =>
      new Worker<TrialJob>(trialQueue(kind, reserve), ({ data }) => take(data, kind), {
        connection,
        prefix: app.prefix,
        concurrency: config.capacity,
        lockDuration: config.leaseSeconds * 1000,
        stalledInterval: (config.leaseSeconds * 1000) / 3,
      }).on('error', (error) => log.debug(error)),
    ),
  );

  await rollCall.answer();
  const scheduler = startScheduler(app);
  const tries = startTries(app, machines);
  const grading = startGrading(app, machines);
  const chores = [
    startDeliveries(app),
    startOwnerChores(app),
    every(FREE_EVERY_MS, log, () => freeUnused(app)),
    every(TIDY_EVERY_MS, log, () => sweepOwnAgents(app)),
    every(TIDY_EVERY_MS, log, () => analyseUnread(app)),
    every(SILENCE_EVERY_MS, log, () => markSilentRuns(app)),
    every(HEARTBEAT_EVERY_MS, log, () => held.heartbeat()),
    every(HEARTBEAT_EVERY_MS, log, () => held.stopUnconfirmed()),
    every(HEARTBEAT_EVERY_MS, log, () => held.stopIfDiskIsFull()),
    every(ROLL_CALL_EVERY_MS, log, () => rollCall.answer()),
    every(TIDY_EVERY_MS, log, () => forgetSilentWorkers(db)),
    every(RECOVER_EVERY_MS, log, async () => (leasesLost += await reapLeases(app))),
    every(RECOVER_EVERY_MS, log, () => offerAllTickets(app)),
    // The usual pool may be taken up by the very writes that are held up.
    every(RECOVER_EVERY_MS, log, () =>
      endStalledTransactions(underWay.size > 0 ? app.byKey : db.$client, config.leaseSeconds),
    ),
  ];

  return {
    figures: () => ({ load: rollCall.load, machines: machines.problems, leasesLost }),
    async stop() {
      rollCall.state = 'draining';
      // Jobs are only wake-up calls, so closing need not wait for Redis, which may be away.
      for (const consumer of consumers) consumer.pause(true).catch((error: unknown) => log.debug(error));
      const grace = setTimeout(() => held.handBack(), config.graceSeconds * 1000);
      await Promise.all(underWay);
      clearTimeout(grace);
      for (const stop of chores) stop();
      rollCall.state = 'stopped';
      await Promise.allSettled([
        ...consumers.map((consumer) => consumer.close(true)),
        Promise.allSettled([tries.stop(), grading.stop()]).finally(() => machines.close()),
        scheduler.stop(),
        rollCall.answer(),
      ]);
      if (redis.isOpen) redis.destroy();
    },
  };
}
