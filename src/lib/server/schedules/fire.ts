import { and, eq, lte } from 'drizzle-orm';
import { found, isRefusal, Refusal } from '$lib/domain/refusal';
import { roleCovers } from '$lib/domain/roles';
import type { Experiment } from '$lib/protocol/experiments';
import { requireRole, type Actor } from '../access/actor';
import { members, users } from '../access/schema';
import { finishLaunch, launchWithin, type Launched } from '../experiments/launch';
import type { App } from '../platform/app';
import { isOutage, type Db } from '../platform/db';
import { askServicesOf, type Served } from '../services/preflight';
import { changeList } from '../streams/lists';
import { ownSchedule } from './read';
import { schedules, type ScheduleRow } from './schema';
import { firingsAfter } from './timing';

/** The maker as they are now. Nobody reviews a firing, so it has no admin's power to approve anything. */
async function makerOf(tx: Db, { projectId, makerId, maker }: ScheduleRow): Promise<Actor> {
  const [member] = await tx
    .select({ name: users.name, role: members.role })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.projectId, projectId), eq(members.userId, makerId)));
  if (member && roleCovers(member.role, 'member'))
    return { projectId, userId: makerId, name: member.name, role: 'member' };
  throw new Refusal(
    'forbidden',
    `It launches as ${maker}, who ${member ? 'is now a viewer' : 'has left this project'}. A member who saves or resumes the schedule takes it over.`,
  );
}

async function launch(
  app: App,
  tx: Db,
  actor: Actor,
  { id, document }: ScheduleRow,
  now: Date,
  served: Served,
): Promise<Launched> {
  const launched = await launchWithin(app, tx, actor, document, { scheduleId: id, served });
  await tx
    .update(schedules)
    .set({ lastFiredAt: now, lastExperimentId: launched.experiment.id, refusal: null })
    .where(eq(schedules.id, id));
  return launched;
}

function refusalOf(app: App, error: unknown): ScheduleRow['refusal'] {
  if (isRefusal(error)) return { message: error.message, issues: error.issues };
  // The schedule stays due, and fires once Postgres is back.
  if (isOutage(error)) throw error;
  app.log.error(error);
  return { message: 'Crossrun failed to launch it. The log of its worker has the cause.', issues: [] };
}

/**
 * Launches a schedule if it is due, and makes it due next after `now`. That one transaction is why
 * two workers never fire it twice, and why any number of missed firings make one launch.
 */
export async function fireIfDue(app: App, id: string, now = new Date()): Promise<void> {
  const named = eq(schedules.id, id);
  const isDue = and(named, lte(schedules.nextAt, now));
  const [owner] = await app.db
    .select({ projectId: schedules.projectId, document: schedules.document })
    .from(schedules)
    .where(isDue);
  if (!owner) return;
  const served = await askServicesOf(app, owner.projectId, owner.document);
  const launched = await changeList(app, 'schedules', owner.projectId, async (tx) => {
    const [due] = await tx.select().from(schedules).where(isDue).for('update', { skipLocked: true });
    if (!due) return undefined;
    const [nextAt] = await firingsAfter(due, now);
    await tx.update(schedules).set({ nextAt }).where(named);
    try {
      return await tx.transaction(async (attempt) =>
        launch(app, attempt, await makerOf(attempt, due), due, now, served),
      );
    } catch (error) {
      await tx
        .update(schedules)
        .set({ lastFiredAt: now, lastExperimentId: null, refusal: refusalOf(app, error) })
        .where(named);
      return undefined;
    }
  });
  if (launched) await finishLaunch(app, owner, launched);
}

/** One launch out of turn, as the actor. The next firing stays where it is. */
export async function launchSchedule(app: App, actor: Actor, { id }: { id: string }): Promise<Experiment> {
  requireRole(actor, 'member');
  const [seen] = await app.db
    .select({ document: schedules.document })
    .from(schedules)
    .where(ownSchedule(actor, id));
  const served = await askServicesOf(app, actor.projectId, seen?.document);
  const launched = await changeList(app, 'schedules', actor.projectId, async (tx) => {
    const [row] = await tx.select().from(schedules).where(ownSchedule(actor, id)).for('update');
    return launch(app, tx, actor, found(row, 'schedule'), new Date(), served);
  });
  return finishLaunch(app, actor, launched);
}
