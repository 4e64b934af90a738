import { and, sql, type SQL } from 'drizzle-orm';
import { seriesTrial } from '../metrics/latest';
import { series } from '../metrics/schema';
import { among, type Db } from '../platform/db';
import { runs } from '../runs/schema';
import { testOf, type Condition } from './conditions';
import { inScope, isNumeric, type Fields } from './fields';
import { INDEXED_CHARACTERS } from './labels';
import { labelIndex, numberIn } from './schema';

const RANGES = ['<', '<=', '=', '>=', '>'];

/** A condition on `label_index`: the rows of one param or tag. */
export function ofLabel(fields: Fields, { kind, key }: Condition['field']): SQL {
  return sql`${inScope(labelIndex.experimentId, fields)} and ${labelIndex.kind} = ${kind} and ${labelIndex.key} = ${key}`;
}

/** A condition on `series`: those whose stored last value is their run's value of a metric. */
export function ofMetric(fields: Fields, key: string): SQL {
  return sql`${inScope(series.experimentId, fields)} and ${series.key} = ${key}
    and not ${among(series.runId, fields.waitingFor(key))}
    and (${series.trialId} is null or ${series.trialId} = (select ${seriesTrial} from ${runs} where ${runs.id} = ${series.runId}))`;
}

function inRange(column: unknown, condition: Condition): SQL | undefined {
  if (!('value' in condition) || typeof condition.value !== 'number') return undefined;
  if (!RANGES.includes(condition.comparator)) return undefined;
  return sql`${column} ${sql.raw(condition.comparator)} ${condition.value}::float8`;
}

/** Selects the ids of the runs whose param or tag is some text. */
function labelled(fields: Fields, condition: Condition): SQL | undefined {
  const { field } = condition;
  if ((field.kind !== 'param' && field.kind !== 'tag') || condition.comparator !== '=') return undefined;
  const { value } = condition;
  if (typeof value !== 'string' || value === '' || value.length >= INDEXED_CHARACTERS) return undefined;
  return sql`select ${labelIndex.runId} from ${labelIndex} where ${ofLabel(fields, field)} and ${labelIndex.value} = ${value}`;
}

/** Selects the ids of the runs whose metric, param or tag is in a range of numbers. */
function ranged(fields: Fields, condition: Condition): SQL | undefined {
  const { field } = condition;
  const range = inRange(field.kind === 'metric' ? series.last : labelIndex.number, condition);
  if (!range || field.kind === 'attribute' || field.kind === 'criterion') return undefined;
  if (field.kind !== 'metric')
    return sql`select ${labelIndex.runId} from ${labelIndex} where ${ofLabel(fields, field)} and ${range}`;
  return sql`select ${series.runId} from ${series} where ${ofMetric(fields, field.key)} and ${range} and ${series.last} < 'NaN'
    union all select ${runs.id} from ${runs} where ${among(runs.id, fields.waitingFor(field.key))} and ${holds(fields, condition)}`;
}

/** One of the conditions whose runs an index can list, and that list. */
export function narrowing(
  fields: Fields,
  conditions: Condition[],
): { condition: Condition; ids: SQL } | undefined {
  for (const list of [labelled, ranged]) {
    for (const condition of conditions) {
      const ids = list(fields, condition);
      if (ids) return { condition, ids };
    }
  }
  return undefined;
}

/** Spares most runs the reading of their verdicts. */
const MET_ALL = sql`(${runs.trialCount} <= 1 and ${runs.status} = 'passed' and coalesce(${runs.score}, 100) = 100)`;

export function holds(fields: Fields, condition: Condition, runId: unknown = runs.id): SQL {
  const ids = labelled(fields, condition);
  // The offset keeps it one lookup a run.
  if (ids) return sql`exists (${ids} and ${labelIndex.runId} = ${runId} offset 0)`;
  const { field } = condition;
  const value = fields.valueOf(field);
  const given = 'value' in condition ? condition.value : undefined;
  const test = testOf(typeof given === 'number' && !isNumeric(field) ? numberIn(value) : value, condition);
  return field.kind === 'criterion' && given === 'not met' ? sql`(not ${MET_ALL} and ${test})` : test;
}

/** Starts from the runs that an index lists for a condition, if there is one, and else from all. */
export function matching(fields: Fields, conditions: Condition[]): SQL | undefined {
  const narrow = narrowing(fields, conditions);
  return and(
    narrow ? sql`${runs.id} = any(array(${narrow.ids}))` : inScope(runs.experimentId, fields),
    fields.within,
    ...conditions.filter((one) => one !== narrow?.condition).map((one) => holds(fields, one)),
  );
}

export async function countRuns(tx: Db, fields: Fields, conditions: Condition[]): Promise<number> {
  const narrow = conditions.length === 1 && !fields.within && narrowing(fields, conditions);
  const from = narrow ? sql`(${narrow.ids}) found` : sql`${runs} where ${matching(fields, conditions)}`;
  const [row] = await tx.execute<{ count: number }>(sql`select count(*)::int from ${from}`);
  return row?.count ?? 0;
}
