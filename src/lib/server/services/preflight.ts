import type { Issue } from '$lib/domain/refusal';
import { clip } from '$lib/domain/text';
import type { ServedWorkflow } from '$lib/protocol/services';
import type { ServiceWorkflow } from '$lib/protocol/subjects';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { CHECK_CONNECTION, findService, servedWorkflows, type Answer } from './client';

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
): Promise<Issue[]> {
  const asked = new Map<string, Promise<Answer<ServedWorkflow[]>>>();
  const issues = agents.map(async ({ path, key, content: { service } }) => {
    if (!service) return [];
    const served =
      asked.get(service.connection) ??
      findService(app, db, projectId, service.connection).then(servedWorkflows);
    asked.set(service.connection, served);
    const message = problemOf(key, service, await served);
    return message ? [{ path, message }] : [];
  });
  return (await Promise.all(issues)).flat();
}
