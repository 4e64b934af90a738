import { and, sql, type SQL } from 'drizzle-orm';
import { standsForRun } from '../metrics/latest';
import { series } from '../metrics/schema';
import { among, type Db } from '../platform/db';
import { runs } from '../runs/schema';
import { testOf, type Condition, type Search } from './conditions';
import { inScope, isNumeric, numberIn, type Fields } from './fields';
import { INDEXED_CHARACTERS } from './labels';
import { beyond, given, orderBy, termsOf, type Place } from './ranking';
import { labelIndex } from './schema';

/** Up to this many runs with a label are sorted. With more, following an index soon meets enough of them. */
const FEW_RUNS = 400;

/** Selects the ids of the runs that meet a condition, if the labels' index can tell. */
function labelled(fields: Fields, condition: Condition): SQL | undefined {
  const { kind, key } = condition.field;
  if ((kind !== 'param' && kind !== 'tag') || condition.comparator !== '=') return undefined;
  const { value } = condition;
  if (typeof value !== 'string' || value === '' || value.length >= INDEXED_CHARACTERS) return undefined;
  return sql`select ${labelIndex.runId} from ${labelIndex} where ${inScope(labelIndex.experimentId, fields)}
    and ${labelIndex.kind} = ${kind} and ${labelIndex.key} = ${key} and ${labelIndex.value} = ${value}`;
}

function holds(fields: Fields, condition: Condition, runId: unknown = runs.id): SQL {
  const ids = labelled(fields, condition);
  // The offset keeps it one lookup a run.
  if (ids) return sql`exists (${ids} and ${labelIndex.runId} = ${runId} offset 0)`;
  const value = fields.valueOf(condition.field);
  const needsNumber =
    'value' in condition && typeof condition.value === 'number' && !isNumeric(condition.field);
  return testOf(needsNumber ? numberIn(value) : value, condition);
}

/** Starts from the runs that have a wanted label, if there is one, and else from all. */
export function matching(fields: Fields, conditions: Condition[]): SQL | undefined {
  const first = conditions.find((condition) => labelled(fields, condition));
  return and(
    first ? sql`${runs.id} = any(array(${labelled(fields, first)}))` : inScope(runs.experimentId, fields),
    fields.within,
    ...conditions.filter((condition) => condition !== first).map((condition) => holds(fields, condition)),
  );
}

export async function countRuns(tx: Db, fields: Fields, conditions: Condition[]): Promise<number> {
  const ids = conditions.length === 1 && !fields.within && labelled(fields, conditions[0] as Condition);
  const from = ids ? sql`(${ids}) found` : sql`${runs} where ${matching(fields, conditions)}`;
  const [row] = await tx.execute<{ count: number }>(sql`select count(*)::int from ${from}`);
  return row?.count ?? 0;
}

/** An index that has the runs in the order of a field, but for those that rank last for lack of a number. */
interface Path {
  from: SQL;
  where: SQL;
  runId: unknown;
  value: SQL;
  /** Runs whose place it doesn't know. */
  unranked: string[];
}

const ranked = (column: string): SQL => sql.raw(`ranked.${column}`);

function pathOf(fields: Fields, { kind, key }: Condition['field']): Path | undefined {
  if (fields.experimentIds.length !== 1) return undefined;
  if (kind === 'metric') {
    const unranked = fields.waitingFor(key);
    return {
      from: sql`${series} ranked, lateral (
        select * from ${runs} where ${runs.id} = ranked.run_id and ${standsForRun(ranked('trial_id'))} offset 0) runs`,
      where: sql`${inScope(ranked('experiment_id'), fields)} and ranked.key = ${key} and ranked.last < 'NaN'
        and not ${among(ranked('run_id'), unranked)}`,
      runId: ranked('run_id'),
      value: ranked('last'),
      unranked,
    };
  }
  if (kind !== 'attribute' || (key !== 'position' && key !== 'startedAt')) return undefined;
  const where = sql`${inScope(runs.experimentId, fields)} and ${runs[key]} is not null`;
  return { from: sql`${runs}`, where, runId: runs.id, value: sql`${runs[key]}`, unranked: [] };
}

async function idsOf(
  tx: Db,
  from: SQL,
  where: SQL | undefined,
  order: SQL[],
  most: number,
): Promise<string[]> {
  const rows = await tx.execute<{ id: string }>(
    sql`select ${runs.id} from ${from} where ${where} order by ${sql.join(order, sql`, `)} limit ${most}`,
  );
  return rows.map(({ id }) => id);
}

/**
 * The ids of a page of runs, for the table and for MLflow. It follows an index until the page is full,
 * and sorts all that match only when there is none, or it ends too soon. The order must leave no ties.
 */
export async function findRuns(
  tx: Db,
  fields: Fields,
  { conditions, order, limit, offset }: Search,
  after?: Place,
): Promise<string[]> {
  const terms = termsOf(fields, order);
  const later = after && beyond(terms, after);
  const most = offset + limit;
  const sorted = async (where: SQL | undefined): Promise<string[]> =>
    (await idsOf(tx, sql`${runs}`, and(where, later), orderBy(terms), most)).slice(offset);

  const [first, ...ties] = order;
  const path = first && pathOf(fields, first.field);
  if (!first || !path) return sorted(matching(fields, conditions));

  const start = after?.[0];
  const isWhole = first.field.key === 'position' && first.field.kind === 'attribute';
  let bound: SQL | undefined;
  if (start && (isWhole || first.field.kind === 'metric')) {
    const at = isWhole ? sql`${Number(start) | 0}::int` : given({ isNumber: true }, start);
    bound = sql`${path.value} ${sql.raw(first.descending ? '<=' : '>=')} ${at}`;
  }
  const labels = conditions.flatMap((condition) => labelled(fields, condition) ?? []);
  const where = and(
    path.where,
    fields.within,
    bound,
    later,
    ...labels.slice(0, 1).map((ids) => sql`exists (${ids} offset ${FEW_RUNS})`),
    // The planner takes what it can't see into to keep half the rows, and so stays on the index.
    ...conditions.map((condition) => sql`coalesce(${holds(fields, condition, path.runId)}, false)`),
  );
  // An experiment that is newer than Postgres's statistics looks small enough to sort whole.
  if (!isWhole) await tx.execute(sql`set local enable_sort = off`);
  const direction = sql`${path.value} ${sql.raw(first.descending ? 'desc' : 'asc')}`;
  const ids = await idsOf(tx, path.from, where, [direction, ...orderBy(termsOf(fields, ties))], most);
  if (ids.length < most && !(isWhole && labels.length === 0)) return sorted(matching(fields, conditions));
  if (path.unranked.length === 0) return ids.slice(offset);
  const tests = conditions.map((condition) => holds(fields, condition));
  return sorted(and(among(runs.id, [...ids, ...path.unranked]), fields.within, ...tests));
}
