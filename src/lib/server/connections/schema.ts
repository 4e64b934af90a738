import { pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Use } from '../../domain/catalog';
import type { ConnectionKind } from '../../domain/connections';
import type { ConnectionTest, Price } from '../../protocol/connections';
import { inProject } from '../access/schema';
import { createdAt, identifier, json } from '../platform/columns';

export const connections = pgTable(
  'connections',
  {
    id: identifier().primaryKey(),
    projectId: inProject(),
    key: text().notNull(),
    provider: text().$type<ConnectionKind>().notNull(),
    baseUrl: text().notNull(),
    sealedApiKey: text(),
    enabled: json<Use[]>().notNull(),
    prices: json<Price[]>().notNull(),
    models: json<string[]>().notNull(),
    lastTest: json<ConnectionTest>(),
    updatedAt: createdAt(),
  },
  (table) => [unique().on(table.projectId, table.key)],
);

export type ConnectionRow = typeof connections.$inferSelect;
