import { eq, sql, type SQL } from 'drizzle-orm';
import { holdsNumbers, OWN_FIELDS, type Field, type OwnField } from '$lib/domain/run-fields';
import { definitions, definitionVersions } from '../definitions/schema';
import { readFreshValues, standsForRun } from '../metrics/latest';
import { series } from '../metrics/schema';
import { among, type Db } from '../platform/db';
import { firstTrial } from '../results/rows';
import { runs, trials } from '../runs/schema';
import { runColumns, runName } from '../runs/views';
import { millisecondsOf } from './conditions';
import { runLabels } from './schema';

const ATTRIBUTES = {
  id: sql`${runs.id}`,
  name: runName,
  parentId: sql`${runs.parentId}`,
  position: sql`${runs.position}`,
  task: sql`${runs.task}`,
  agent: sql`${runs.agent}`,
  status: sql`${runs.status}`,
  attemptsUsed: sql`${runs.attemptsUsed}`,
  score: sql`${runs.score}`,
  durationMs: sql`${runs.durationMs}`,
  costUsd: runColumns.costUsd,
  error: sql`${runs.error}`,
  startedAt: millisecondsOf(sql`${runs.startedAt}`),
  endedAt: millisecondsOf(sql`${runs.endedAt}`),
} satisfies Record<OwnField, SQL> & Record<string, SQL>;
export type RunAttribute = keyof typeof ATTRIBUTES;

const ofFirstTrial = (column: 'id' | 'error', otherwise: unknown): SQL =>
  sql`(case when ${runs.trialCount} > 1 and ${runs.firstOutcome} is not null
    then (select ${sql.raw(column)} from ${firstTrial} first) else ${otherwise} end)`;

const FIRST_ATTRIBUTES: Record<string, SQL | undefined> = {
  status: sql`coalesce(${runs.firstOutcome}, ${runs.status})`,
  error: ofFirstTrial('error', runs.error),
};

export function isNumeric(field: Field): boolean {
  if (field.kind !== 'attribute' || field.key in OWN_FIELDS) return holdsNumbers(field);
  return field.key === 'endedAt';
}

/** Experiments that are known to be the project's. */
export interface Scope {
  projectId: string;
  experimentIds: string[];
  /** A condition on `runs`, where only one of several revisions is wanted. */
  within?: SQL;
}

/** One experiment is named by equality, without which an index gives no order. */
export function inScope(column: Parameters<typeof among>[0], { experimentIds }: Scope): SQL {
  return experimentIds.length === 1 ? eq(sql`${column}`, experimentIds[0]) : among(column, experimentIds);
}

export interface Fields extends Scope {
  /** A field's value for a row of `runs`. Each is a lookup by key, whatever the planner believes of the tables. */
  valueOf(field: Field): SQL;
  /** The runs whose last value of a metric still waits to be compacted. */
  waitingFor(key: string): string[];
}

/** Call it in a snapshot, with every field that will be asked for. */
export async function openFields(tx: Db, scope: Scope, used: Field[]): Promise<Fields> {
  const metrics = new Set(used.flatMap(({ kind, key }) => (kind === 'metric' ? [key] : [])));
  const fresh = await readFreshValues(tx, scope.experimentIds, [...metrics]);

  function metric(key: string): SQL {
    const stored = sql`(select ${series.last} from ${series}
      where ${series.runId} = ${runs.id} and ${series.key} = ${key} and ${standsForRun(series.trialId)})`;
    const values = fresh.get(key);
    if (!values?.size) return stored;
    return sql`coalesce((${JSON.stringify(Object.fromEntries(values))}::text::jsonb ->> ${runs.id})::float8, ${stored})`;
  }

  const label = (labels: unknown, key: string): SQL =>
    sql`(select ${labels} ->> ${key}::text from ${runLabels} where ${runLabels.runId} = ${runs.id})`;

  /** A task's tag has no value, which is the empty text. */
  const tag = (key: string): SQL => sql`(case
    when ${runs.taskVersionId} is null then ${label(runLabels.tags, key)}
    when ${runs.taskVersionId} in (
      select ${definitionVersions.id} from ${definitions}
      join ${definitionVersions} on ${definitionVersions.definitionId} = ${definitions.id}
      where ${definitions.projectId} = ${scope.projectId} and ${definitions.kind} = 'task' and ${key} = any(${definitions.tags})
    ) then '' end)`;

  const criterion = (key: string, first?: boolean): SQL => sql`(
    select case when (verdict -> 'met')::boolean then 'met' else 'not met' end
    from ${trials}, jsonb_array_elements(${trials.verdicts}) verdict
    where ${trials.id} = ${first ? ofFirstTrial('id', runs.trialId) : runs.trialId} and verdict ->> 'key' = ${key} limit 1)`;

  const readers: Record<Field['kind'], (key: string, first?: boolean) => SQL> = {
    metric,
    tag,
    criterion,
    param: (key) => label(runLabels.params, key),
    attribute: (key, first) => (first && FIRST_ATTRIBUTES[key]) || ATTRIBUTES[key as RunAttribute],
  };
  return {
    ...scope,
    valueOf: ({ kind, key, first }) => readers[kind](key, first),
    waitingFor: (key) => [...(fresh.get(key)?.keys() ?? [])],
  };
}
