import { found, invalid, isRefusal, type Issue } from '$lib/domain/refusal';
import type { NewSchedule, Schedule, SchedulePatch, Timing } from '$lib/protocol/schedules';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import { preflight } from '../experiments/preflight';
import { pinPlan } from '../experiments/revision-rows';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { newId } from '../platform/ids';
import { askServicesOf, type Served } from '../services/preflight';
import { changeList } from '../streams/lists';
import { ownSchedule, scheduleColumns, scheduleOf } from './read';
import { schedules, type ScheduleRow } from './schema';
import { firingsAfter, timingIssues } from './timing';
import { setWakeUp } from './wake-ups';

type LaunchColumns = Pick<ScheduleRow, 'document' | 'name' | 'tasks' | 'agents' | 'total'>;

/**
 * Checks the launch as a firing would, and refuses it together with the `other` issues. Tasks and agents
 * given in place are saved now and named by key, or every firing would undo later edits to them.
 */
async function saveLaunch(
  app: App,
  tx: Db,
  actor: Actor,
  input: unknown,
  other: Issue[],
  served: Served,
): Promise<LaunchColumns> {
  const plan = await preflight(app, tx, actor, input, { served }).catch((error: unknown) => {
    if (!isRefusal(error) || error.issues.length === 0) throw error;
    const issues = error.issues.map(({ path, message }) => ({
      path: path ? `document.${path}` : 'document',
      message,
    }));
    throw invalid([...other, ...issues]);
  });
  if (other.length > 0) throw invalid(other);
  const pins = await pinPlan(tx, actor, plan);
  const tasks = pins.tasks.map(({ key }) => key);
  const agents = pins.agents.map(({ key }) => key);
  const { idempotencyKey: _key, ...document } = plan.document;
  return {
    document: { ...document, tasks, agents },
    name: document.name,
    tasks: tasks.length,
    agents,
    total: tasks.length * agents.length * document.repeats,
  };
}

async function nextAt(timing: Timing): Promise<Date | undefined> {
  return (await firingsAfter(timing, new Date()))[0];
}

function announce(app: App, row: Omit<ScheduleRow, 'document'>): Promise<Schedule> {
  setWakeUp(app, row).catch((error: unknown) => app.log.warn(error));
  return scheduleOf(row);
}

export async function createSchedule(
  app: App,
  actor: Actor,
  { document, ...timing }: NewSchedule,
): Promise<Schedule> {
  requireRole(actor, 'member');
  const issues = await timingIssues(timing);
  const served = await askServicesOf(app, actor.projectId, document);
  const [row] = await changeList(app, 'schedules', actor.projectId, async (tx) => {
    const launch = await saveLaunch(app, tx, actor, document, issues, served);
    await audit(tx, actor, 'schedule.create', launch.name, timing);
    return tx
      .insert(schedules)
      .values({
        id: newId(),
        projectId: actor.projectId,
        makerId: actor.userId,
        maker: actor.name,
        ...timing,
        ...launch,
        nextAt: await nextAt(timing),
      })
      .returning(scheduleColumns);
  });
  return announce(app, found(row, 'schedule'));
}

/** Whoever saves or resumes it becomes its maker. Nothing missed while paused is made up. */
export async function changeSchedule(app: App, actor: Actor, patch: SchedulePatch): Promise<Schedule> {
  requireRole(actor, 'member');
  const own = ownSchedule(actor, patch.id);
  const served = await askServicesOf(app, actor.projectId, patch.document);
  const [row] = await changeList(app, 'schedules', actor.projectId, async (tx) => {
    const old = found(
      (await tx.select(scheduleColumns).from(schedules).where(own).for('update'))[0],
      'schedule',
    );
    const timing = { cron: patch.cron ?? old.cron, timeZone: patch.timeZone ?? old.timeZone };
    const issues = await timingIssues(timing);
    const launch =
      patch.document === undefined
        ? undefined
        : await saveLaunch(app, tx, actor, patch.document, issues, served);
    if (issues.length > 0) throw invalid(issues);
    const paused = patch.paused ?? old.nextAt === null;
    const retimed = timing.cron !== old.cron || timing.timeZone !== old.timeZone;
    const takenOver = launch !== undefined || retimed || !patch.paused;
    await audit(tx, actor, 'schedule.change', launch?.name ?? old.name, { ...timing, paused });
    return tx
      .update(schedules)
      .set({
        ...timing,
        ...launch,
        ...(takenOver && { makerId: actor.userId, maker: actor.name }),
        nextAt: paused ? null : (!retimed && old.nextAt) || (await nextAt(timing)),
      })
      .where(own)
      .returning(scheduleColumns);
  });
  return announce(app, found(row, 'schedule'));
}

export async function deleteSchedule(
  app: App,
  actor: Actor,
  { id }: { id: string },
): Promise<Record<string, never>> {
  requireRole(actor, 'member');
  const row = await changeList(app, 'schedules', actor.projectId, async (tx) => {
    const gone = found(
      (await tx.delete(schedules).where(ownSchedule(actor, id)).returning(scheduleColumns))[0],
      'schedule',
    );
    await audit(tx, actor, 'schedule.delete', gone.name);
    return gone;
  });
  setWakeUp(app, { ...row, nextAt: null }).catch((error: unknown) => app.log.warn(error));
  return {};
}
