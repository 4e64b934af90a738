import { and, eq } from 'drizzle-orm';
import type { Issue } from '$lib/domain/refusal';
import { plural } from '$lib/domain/text';
import type { Criterion } from '$lib/protocol/criteria';
import type { TaskContent } from '$lib/protocol/definitions';
import type { Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { AssetPins } from '../definitions/assets';
import { among, insertRows, lockName, type Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { guardedAgent, secretsAskedBy, type AskingAgent } from './grants';
import { approvedSetups } from './schema';

interface PlacedTask {
  path: string;
  key: string;
  content: TaskContent;
}

interface Launch {
  tasks: readonly PlacedTask[];
  agents: readonly AskingAgent[];
  assets: AssetPins;
  criteria?: readonly Criterion[];
}

/** Something that a member may have written, and that an agent with a secret would meet. */
interface Part {
  path: string;
  name: string;
  what: string;
  hash: string;
}

const MOST_NAMED = 10;

/** Stands for all that a task does to the workspace before the agent starts. Undefined when it does nothing. */
function setupHash({ files, setup, assets = [] }: TaskContent, pins: AssetPins): string | undefined {
  if (files.length + setup.length + assets.length === 0) return undefined;
  return hashOf({ files, setup, assets: assets.map(({ key, path = '' }) => [pins[key] ?? '', path]) });
}

/**
 * An agent may run whatever a task leaves in the workspace. It may also obey a prompt that asks for its secret in
 * disguise, or leave it where a check can read it. Other checks see only what was masked.
 */
async function partsOf(
  db: Db,
  projectId: string,
  { tasks, agents, assets, criteria = [] }: Launch,
): Promise<Part[]> {
  if (!agents.some(({ content }) => secretsAskedBy(content).length > 0)) return [];
  const isGuarded = await guardedAgent(db, projectId, agents);
  const parts = tasks.flatMap(({ path, key, content }): Part[] => {
    const hash = setupHash(content, assets);
    return [
      ...(hash ? [{ path, name: key, what: `the setup steps, files and assets of "${key}"`, hash }] : []),
      ...(isGuarded
        ? [{ path, name: key, what: `the prompt and checks of "${key}"`, hash: hashOf(content) }]
        : []),
    ];
  });
  for (const check of isGuarded ? criteria : []) {
    if (check.command ?? check.file)
      parts.push({ path: 'rubric', name: check.key, what: `the check "${check.key}"`, hash: hashOf(check) });
  }
  return parts;
}

async function unapproved(db: Db, projectId: string, launch: Launch): Promise<Part[]> {
  const parts = await partsOf(db, projectId, launch);
  if (parts.length === 0) return [];
  const hashes = [...new Set(parts.map(({ hash }) => hash))];
  const rows = await db
    .select({ hash: approvedSetups.hash })
    .from(approvedSetups)
    .where(and(eq(approvedSetups.projectId, projectId), among(approvedSetups.hash, hashes)));
  const approved = new Set(rows.map(({ hash }) => hash));
  return parts.filter(({ hash }) => !approved.has(hash));
}

/** One part stands for all at its place. */
const onePerPlace = (parts: Part[]): Part[] =>
  parts.filter(({ path }, index) => path !== parts[index - 1]?.path);

/** None for an admin, whose launch then calls `approveTasks`. */
export async function approvalIssues(db: Db, actor: Actor, launch: Launch): Promise<Issue[]> {
  if (actor.role === 'admin') return [];
  const waiting = onePerPlace(await unapproved(db, actor.projectId, launch));
  const holder = launch.agents.find(({ content }) => secretsAskedBy(content).length > 0)?.key;
  const issues = waiting.slice(0, MOST_NAMED).map(({ path, what }) => ({
    path,
    message: `No admin has approved ${what}, which "${holder}" would meet holding a secret. Ask an admin to review this and launch it once.`,
  }));
  if (waiting.length > MOST_NAMED)
    issues.push({
      path: 'tasks',
      message: `The same holds for ${plural(waiting.length - MOST_NAMED, 'more task')}.`,
    });
  return issues;
}

export async function approveTasks(tx: Db, actor: Actor, launch: Launch): Promise<void> {
  const { projectId } = actor;
  if (actor.role !== 'admin' || (await unapproved(tx, projectId, launch)).length === 0) return;
  // Another launch may be approving the same.
  await lockName(tx, `approvals:${projectId}`);
  const waiting = await unapproved(tx, projectId, launch);
  const hashes = new Set(waiting.map(({ hash }) => hash));
  await insertRows(
    tx,
    approvedSetups,
    [...hashes].map((hash) => ({ projectId, hash })),
  );
  const tasks = onePerPlace(waiting).map(({ name }) => name);
  if (tasks.length > 0)
    await audit(tx, actor, 'secret.approve-tasks', plural(tasks.length, 'task'), {
      tasks: tasks.slice(0, MOST_NAMED),
    });
}
