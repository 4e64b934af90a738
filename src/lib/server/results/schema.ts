import { integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Analysis } from '../../domain/statistics/analysis';
import type { Basis } from '../../domain/statistics/rows';
import { inExperiment } from '../experiments/schema';
import { json, streamVersion } from '../platform/columns';

/** The statistics of large revisions, which are slow to work out. Losing a row changes no answer. */
export const analyses = pgTable(
  'analyses',
  {
    experimentId: inExperiment(),
    revision: integer().notNull(),
    basis: text().$type<Basis>().notNull(),
    /** A row holds only for this version of the experiment, and this release of Crossrun. */
    version: streamVersion(),
    release: text().notNull(),
    analysis: json<Analysis>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.experimentId, table.revision, table.basis] })],
);
