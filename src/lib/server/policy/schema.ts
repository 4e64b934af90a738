import { integer, pgTable, text } from 'drizzle-orm/pg-core';
import type { PolicyRules } from '../../protocol/policy';
import { inProject } from '../access/schema';
import { createdAt, json } from '../platform/columns';

/** A project without a row allows everything. */
export const policies = pgTable('policies', {
  projectId: inProject().primaryKey(),
  rules: json<PolicyRules>().notNull(),
  version: integer().notNull(),
  changedBy: text().notNull(),
  changedAt: createdAt(),
});
