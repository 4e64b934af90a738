import { eq, type SQL } from 'drizzle-orm';
import { totalsOf } from '$lib/domain/tally';
import { clip } from '$lib/domain/text';
import { offerAnswer } from '$lib/protocol/services';
import type { ServiceWorkflow, SubjectContent } from '$lib/protocol/subjects';
import { definitionVersions } from '../definitions/schema';
import { arms, experiments, type ArmRow } from '../experiments/schema';
import { ownAgentRefusal } from '../own-agents/preflight';
import { findOwnAgents } from '../own-agents/read';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { projectMasker } from '../secrets/vault';
import { CHECK_CONNECTION, findService, MOST_MESSAGE_CHARACTERS } from '../services/client';

export type ArmRefusal = NonNullable<ArmRow['refusal']>;

/** An arm, with what its owner is told of it. */
export interface Offer extends ArmRow {
  projectId: string;
  experimentName: string;
  version: number;
  content: SubjectContent;
}

export async function findOffers(db: Db, where: SQL | undefined): Promise<Offer[]> {
  const rows = await db
    .select({
      arm: arms,
      projectId: experiments.projectId,
      experimentName: experiments.name,
      version: definitionVersions.number,
      content: definitionVersions.content,
    })
    .from(arms)
    .innerJoin(experiments, eq(experiments.id, arms.experimentId))
    .innerJoin(definitionVersions, eq(definitionVersions.id, arms.subjectVersionId))
    .where(where);
  return rows.map(({ arm, content, ...rest }) => ({ ...arm, ...rest, content: content as SubjectContent }));
}

async function offerToService(
  app: App,
  { id, projectId, experimentId, experimentName, revision, tally }: Offer,
  { connection, workflow, version }: ServiceWorkflow,
): Promise<ArmRefusal | null> {
  const service = await findService(app, app.db, projectId, connection);
  const experiment = { id: experimentId, name: experimentName };
  const answer = await service({
    method: 'PUT',
    path: `/arms/${id}`,
    body: { workflow, version, experiment, revision, runs: totalsOf(tally).total },
    answer: offerAnswer,
  });
  if ('trouble' in answer) return { reason: answer.trouble, repair: CHECK_CONNECTION };
  const { accepted, reason, repair } = answer.value;
  if (accepted) return null;
  const masker = await projectMasker(app, projectId);
  const told = (text: string): string => clip(masker.text(text), MOST_MESSAGE_CHARACTERS);
  return {
    reason: told(reason) || `The service "${connection}" gave no reason.`,
    repair: told(repair) || `Ask whoever runs the service "${connection}" what it needs for "${workflow}".`,
  };
}

/** Null when the owner accepts. */
export async function askOwner(app: App, offer: Offer): Promise<ArmRefusal | null> {
  const { own, service } = offer.content;
  if (service) return offerToService(app, offer, service);
  if (!own) return null;
  const served = (await findOwnAgents(app.db, offer.projectId)).find(({ key }) => key === offer.agent);
  return ownAgentRefusal(offer.agent, own.hash, served);
}
