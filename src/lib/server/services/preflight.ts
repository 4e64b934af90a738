import { z } from 'zod';
import { LIMITS } from '$lib/domain/limits';
import type { Issue } from '$lib/domain/refusal';
import { clip } from '$lib/domain/text';
import { key } from '$lib/protocol/fields';
import type { ServedWorkflow } from '$lib/protocol/services';
import type { ServiceWorkflow } from '$lib/protocol/subjects';
import { findDefinitions } from '../definitions/read';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { CHECK_CONNECTION, findService, servedWorkflows, type Answer } from './client';

/** What each service serves, by connection. */
export type Served = Map<string, Promise<Answer<ServedWorkflow[]>>>;

function servedBy(
  app: App,
  db: Db,
  projectId: string,
  served: Served,
  connection: string,
): Promise<Answer<ServedWorkflow[]>> {
  const answer = served.get(connection) ?? findService(app, db, projectId, connection).then(servedWorkflows);
  served.set(connection, answer);
  return answer;
}

/** Call it before a launch's transaction, which Postgres would end while it waited for a slow service. */
export async function askServices(
  app: App,
  projectId: string,
  subjects: readonly { service?: Pick<ServiceWorkflow, 'connection'> }[],
): Promise<Served> {
  const served: Served = new Map();
  for (const { service } of subjects)
    if (service) void servedBy(app, app.db, projectId, served, service.connection);
  await Promise.all(served.values());
  return served;
}

const named = z.object({ agents: z.array(z.unknown()).max(LIMITS.subjectsPerLaunch) });
const withService = z.object({ service: z.object({ connection: key }) });

/** The same for a document that is yet to be checked. */
export async function askServicesOf(app: App, projectId: string, document: unknown): Promise<Served> {
  const { agents = [] } = named.safeParse(document).data ?? {};
  const keys = agents.flatMap((one) => key.safeParse(one).data ?? []);
  const saved = await findDefinitions(app.db, projectId, 'subject', keys);
  return askServices(app, projectId, [
    ...Array.from(saved.values(), ({ content }) => content),
    ...agents.flatMap((one) => withService.safeParse(one).data ?? []),
  ]);
}

function problemOf(
  key: string,
  { connection, workflow, version }: ServiceWorkflow,
  served: Answer<ServedWorkflow[]>,
): string | undefined {
  if ('trouble' in served) return `${served.trouble} ${CHECK_CONNECTION}`;
  const versions = served.value.filter(({ name }) => name === workflow).map((one) => one.version);
  if (versions.includes(version)) return undefined;
  if (versions.length === 0) return `The service "${connection}" has no workflow "${workflow}".`;
  return `The workflow "${key}" is stale: it pins version ${version} of "${workflow}", and the service "${connection}" serves ${clip(versions.join(', '), 200)}. Pin a version that it serves.`;
}

/** The workflows among these whose service cannot take their version now. Each service is asked once. */
export async function serviceIssues(
  app: App,
  db: Db,
  projectId: string,
  agents: readonly { path: string; key: string; content: { service?: ServiceWorkflow } }[],
  served: Served = new Map(),
): Promise<Issue[]> {
  const issues = agents.map(async ({ path, key, content: { service } }) => {
    if (!service) return [];
    const message = problemOf(key, service, await servedBy(app, db, projectId, served, service.connection));
    return message ? [{ path, message }] : [];
  });
  return (await Promise.all(issues)).flat();
}
