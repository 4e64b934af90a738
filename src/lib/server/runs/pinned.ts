import type { TaskContent } from '$lib/protocol/definitions';
import type { TrialWork } from '$lib/protocol/trial-work';
import { assetMounter } from '../definitions/assets';
import { definitionVersions } from '../definitions/schema';
import { revisions } from '../experiments/schema';
import { among } from '../platform/db';
import type { Ledger } from './ledger';
import type { RunRow } from './schema';
import type { SubjectContent } from '$lib/protocol/subjects';

/** For runs that have just started, what their launch pinned. */
export async function pinnedWork<Key>(
  { tx, arms }: Ledger,
  started: Map<Key, RunRow>,
): Promise<Map<Key, TrialWork>> {
  const work = new Map<Key, TrialWork>();
  if (started.size === 0) return work;
  const rows = [...started.values()];
  const used = arms.filter((arm) => rows.some((run) => run.armId === arm.id));
  const versionIds = [
    ...rows.map((run) => run.taskVersionId ?? ''),
    ...used.map((arm) => arm.subjectVersionId),
  ];
  const versions = await tx
    .select({ id: definitionVersions.id, content: definitionVersions.content })
    .from(definitionVersions)
    .where(among(definitionVersions.id, versionIds));
  const methods = await tx
    .select({
      id: revisions.id,
      machine: revisions.machine,
      criteria: revisions.criteria,
      assets: revisions.assets,
    })
    .from(revisions)
    .where(
      among(
        revisions.id,
        used.map((arm) => arm.revisionId),
      ),
    );
  const mount = await assetMounter(
    tx,
    methods.map(({ assets }) => assets),
  );
  const contents = new Map(versions.map(({ id, content }) => [id, content]));

  for (const [key, run] of started) {
    const arm = used.find(({ id }) => id === run.armId);
    const method = methods.find(({ id }) => id === arm?.revisionId);
    const task = contents.get(run.taskVersionId ?? '') as TaskContent | undefined;
    if (!arm || !method || !task || !run.task || !run.trialId)
      throw new Error(`Run ${run.id} has nothing pinned`);
    work.set(key, {
      projectId: run.projectId,
      experimentId: run.experimentId,
      runId: run.id,
      trialId: run.trialId,
      attempt: run.attemptsUsed,
      repeat: run.repeat,
      task: { ...mount(task, method.assets), key: run.task, prompt: run.fork?.prompt ?? task.prompt },
      ...(run.fork?.workspace && { startFrom: run.fork.workspace }),
      subject: { ...(contents.get(arm.subjectVersionId) as SubjectContent), key: arm.agent },
      machine: method.machine,
      criteria: [...method.criteria, ...task.checks],
    });
  }
  return work;
}
