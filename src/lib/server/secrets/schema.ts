import { boolean, foreignKey, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { inProject } from '../access/schema';
import { createdAt, identifier } from '../platform/columns';

export const secrets = pgTable(
  'secrets',
  {
    projectId: inProject(),
    name: identifier().notNull(),
    sealed: text().notNull(),
    updatedBy: text().notNull(),
    updatedAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.name] })],
);

/** An admin allowed an agent a secret. It holds for the content that they saw, so an edit needs a new one. */
export const secretGrants = pgTable(
  'secret_grants',
  {
    projectId: identifier().notNull(),
    name: identifier().notNull(),
    agent: identifier().notNull(),
    hash: identifier().notNull(),
    /** Members' prompts and checks reach the agent without an admin's approval. */
    trustMembers: boolean().notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.name, table.agent, table.hash] }),
    foreignKey({
      name: 'secret_grants_secret_fk',
      columns: [table.projectId, table.name],
      foreignColumns: [secrets.projectId, secrets.name],
    }).onDelete('cascade'),
  ],
);

/** Tasks, their setups and rubrics, by hash, that an admin has let an agent with a secret meet. */
export const approvedSetups = pgTable(
  'approved_setups',
  { projectId: inProject(), hash: identifier().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.hash] })],
);
