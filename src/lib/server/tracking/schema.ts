import { sql, type SQL } from 'drizzle-orm';
import { doublePrecision, index, pgTable, primaryKey } from 'drizzle-orm/pg-core';
import type { Labels } from '../../domain/tracking';
import { inProject } from '../access/schema';
import { inExperiment } from '../experiments/schema';
import { identifier, json, wholeNumber } from '../platform/columns';
import { inRun } from '../runs/schema';

/** The experiments that have no launch. They grow as runs are reported or imported. */
export const trackedExperiments = pgTable('tracked_experiments', {
  experimentId: inExperiment().primaryKey(),
  tags: json<Labels>().notNull(),
});

/** Apart from the run's row, which every point rewrites and every frame carries. */
export const runLabels = pgTable('run_labels', {
  runId: inRun().primaryKey(),
  params: json<Labels>().notNull(),
  tags: json<Labels>().notNull(),
});

/** Null for text that is no number. The lengths keep the cast within range. */
export function numberIn(text: SQL): SQL {
  return sql`substring(${text} from '^[-+]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30})(?:[eE][-+]?0?[0-9]{1,2})?$')::float8`;
}

/** A row for each param and tag, which finds, ranks and counts an experiment's runs by one, and lists its keys. */
export const labelIndex = pgTable(
  'label_index',
  {
    runId: inRun(),
    experimentId: identifier().notNull(),
    kind: identifier().$type<'param' | 'tag'>().notNull(),
    key: identifier().notNull(),
    /** Only its start, since an index entry is small. */
    value: identifier().notNull(),
    number: doublePrecision().generatedAlwaysAs(numberIn(sql`value`)),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.kind, table.key] }),
    index('label_index_values').on(table.experimentId, table.kind, table.key, table.value, table.runId),
    index('label_index_numbers')
      .on(table.experimentId, table.kind, table.key, table.number, table.runId)
      .where(sql`${table.number} is not null`),
  ],
);

export const attachments = pgTable(
  'attachments',
  {
    runId: inRun(),
    path: identifier().notNull(),
    hash: identifier().notNull(),
    size: wholeNumber().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.path] })],
);

/** The runs that a project once had, which tells a deleted parent from an unknown one. */
export const deletedRuns = pgTable(
  'deleted_runs',
  { projectId: inProject(), id: identifier().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);
