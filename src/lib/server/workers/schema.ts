import { sql } from 'drizzle-orm';
import { integer, pgTable, text } from 'drizzle-orm/pg-core';
import type { MachineKind } from '../../protocol/machines';
import { createdAt, identifier, json } from '../platform/columns';

/** How many trials of one experiment a worker has in hand. */
export interface Share {
  experimentId: string;
  kind: MachineKind;
  trials: number;
}

export const workers = pgTable('workers', {
  id: identifier().primaryKey(),
  hostname: text().notNull(),
  pid: integer().notNull().default(0),
  capacity: integer().notNull(),
  /** For each kind of machine, null if this worker runs it, else why not and the remedy. */
  machines: json<Record<MachineKind, string | null>>().notNull(),
  state: text().$type<'serving' | 'diskFull' | 'draining' | 'stopped'>().notNull().default('serving'),
  load: json<Share[]>()
    .notNull()
    .default(sql`'[]'`),
  startedAt: createdAt(),
  seenAt: createdAt(),
});

export type WorkerRow = typeof workers.$inferSelect;
