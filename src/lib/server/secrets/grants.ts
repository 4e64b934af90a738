import { and, eq, ne } from 'drizzle-orm';
import type { Issue } from '$lib/domain/refusal';
import type { Actor } from '../access/actor';
import { audit } from '../audit/record';
import { among, type Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { secretGrants, secrets } from './schema';

export interface AskingAgent {
  key: string;
  content: object;
  /** Where it stands in a launch's input. */
  path?: string;
  /** Set unless the launch gives it in place. */
  saved?: unknown;
}

/** Not every kind of subject can ask for secrets. */
export function secretsAskedBy(content: object): string[] {
  return (content as { secrets?: string[] }).secrets ?? [];
}

/** An admin has seen an agent that they give in place, and so allows it by launching it. */
function isVouchedFor({ saved }: AskingAgent, launcher?: Pick<Actor, 'role'>): boolean {
  return !saved && launcher?.role === 'admin';
}

/** Why these agents cannot have the secrets that they ask for. With `launcher`, call `allowGivenAgents` too. */
export async function secretIssues(
  db: Db,
  projectId: string,
  agents: readonly AskingAgent[],
  launcher?: Pick<Actor, 'role'>,
): Promise<Issue[]> {
  const asking = agents.filter(({ content }) => secretsAskedBy(content).length > 0);
  if (asking.length === 0) return [];
  const keys = asking.map(({ key }) => key);
  const rows = await db
    .select({ name: secrets.name, agent: secretGrants.agent, hash: secretGrants.hash })
    .from(secrets)
    .leftJoin(
      secretGrants,
      and(
        eq(secretGrants.projectId, projectId),
        eq(secretGrants.name, secrets.name),
        among(secretGrants.agent, keys),
      ),
    )
    .where(eq(secrets.projectId, projectId));

  function problem(agent: AskingAgent, name: string): string | undefined {
    const ofSecret = rows.filter((row) => row.name === name);
    if (ofSecret.length === 0) {
      return `This project has no secret "${name}". An admin can add it under Settings, Secrets.`;
    }
    const allowed = ofSecret.filter((row) => row.agent === agent.key).map(({ hash }) => hash);
    if (isVouchedFor(agent, launcher) || allowed.includes(hashOf(agent.content))) return undefined;
    const cause =
      allowed.length > 0
        ? `"${agent.key}" has changed since an admin allowed it the secret ${name}.`
        : `No admin has allowed "${agent.key}" the secret ${name}.`;
    const remedy = agent.saved ? 'Ask an admin' : 'Save the agent, then ask an admin';
    return `${cause} ${remedy} to review and allow it under Settings, Secrets.`;
  }

  return asking.flatMap((agent) =>
    secretsAskedBy(agent.content).flatMap((name, index) => {
      const message = problem(agent, name);
      return message ? [{ path: `${agent.path ?? agent.key}.secrets.${index}`, message }] : [];
    }),
  );
}

/** The first that holds a secret with which no admin has trusted members' prompts and checks. */
export async function guardedAgent(
  db: Db,
  projectId: string,
  agents: readonly AskingAgent[],
): Promise<AskingAgent | undefined> {
  const asking = agents.filter(({ content }) => secretsAskedBy(content).length > 0);
  if (asking.length === 0) return undefined;
  const trusting = await db
    .select()
    .from(secretGrants)
    .where(and(eq(secretGrants.projectId, projectId), eq(secretGrants.trustMembers, true)));
  return asking.find(({ key, content }) => {
    const hash = hashOf(content);
    const own = trusting.filter((one) => one.agent === key && one.hash === hash);
    return secretsAskedBy(content).some((name) => !own.some((one) => one.name === name));
  });
}

/** Without `trustMembers`, an earlier grant of the same content keeps its own. */
export async function grant(
  tx: Db,
  actor: Actor,
  name: string,
  { key, content }: AskingAgent,
  trustMembers?: boolean,
): Promise<void> {
  const insert = tx
    .insert(secretGrants)
    .values({ projectId: actor.projectId, name, agent: key, hash: hashOf(content), trustMembers });
  const changed = await (
    trustMembers === undefined
      ? insert.onConflictDoNothing()
      : insert.onConflictDoUpdate({
          target: [secretGrants.projectId, secretGrants.name, secretGrants.agent, secretGrants.hash],
          set: { trustMembers },
          setWhere: ne(secretGrants.trustMembers, trustMembers),
        })
  ).returning();
  if (changed.length > 0)
    await audit(tx, actor, 'secret.allow', name, { agent: key, ...(trustMembers && { trustMembers }) });
}

/** In a launch's transaction: allows the agents that an admin gave in place the secrets that they ask for. */
export async function allowGivenAgents(tx: Db, actor: Actor, agents: readonly AskingAgent[]): Promise<void> {
  for (const agent of agents.filter((one) => isVouchedFor(one, actor))) {
    for (const name of secretsAskedBy(agent.content)) await grant(tx, actor, name, agent);
  }
}
