import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Ticket } from '../../domain/admission';
import type { Gate } from '../../domain/gate';
import type { ExperimentStatus } from '../../domain/status';
import type { Tally } from '../../domain/tally';
import type { Criterion } from '../../protocol/criteria';
import type { Activity, Arm } from '../../protocol/experiments';
import type { MachineContent, MachineKind } from '../../protocol/machines';
import { inProject } from '../access/schema';
import { createdAt, identifier, json, moment, streamVersion } from '../platform/columns';
import type { PolicyDecision } from '../../protocol/policy';

export const experiments = pgTable(
  'experiments',
  {
    id: identifier().primaryKey(),
    projectId: inProject(),
    name: text().notNull(),
    question: text().notNull().default(''),
    status: text().$type<ExperimentStatus>().notNull(),
    attempts: integer().notNull().default(1),
    concurrency: integer().notNull().default(4),
    paused: boolean().notNull().default(false),
    spendCapUsd: doublePrecision(),
    gate: json<Gate>(),
    /** No foreign key: an experiment outlives its schedule. */
    scheduleId: identifier(),
    tally: json<Tally>().notNull(),
    /** Of the runs that the workers execute, how many are queued and how many hold a slot. */
    waiting: integer().notNull().default(0),
    active: integer().notNull().default(0),
    tickets: json<Ticket[]>().notNull(),
    /** Picks the queue for its tickets. Null when nothing was launched. */
    machineKind: text().$type<MachineKind>(),
    /** The current revision: the last one started or, until one is, the last one saved. The figures here are its own. */
    revision: integer().notNull().default(1),
    latestRevision: integer().notNull().default(1),
    /** No revision has been started yet. */
    saved: boolean().notNull().default(false),
    /** Where the current revision's runs begin. */
    firstPosition: integer().notNull().default(0),
    nextPosition: integer().notNull().default(0),
    activity: json<Activity[]>().notNull(),
    idempotencyKey: identifier(),
    /** Tells a repeated launch from another one under the same key. */
    documentHash: identifier(),
    version: streamVersion(),
    projectVersion: streamVersion(),
    createdBy: text().notNull(),
    createdAt: createdAt(),
    startedAt: moment(),
    endedAt: moment(),
  },
  // No index holds a column that every transition writes, so those updates stay in their page.
  (table) => [
    index().on(table.projectId, table.id),
    unique().on(table.projectId, table.idempotencyKey),
    index('experiments_scheduled')
      .on(table.scheduleId, table.id)
      .where(sql`${table.scheduleId} is not null`),
    index('experiments_live')
      .on(table.id)
      .where(sql`${table.status} <> 'complete'`),
  ],
);

export const inExperiment = () =>
  identifier()
    .notNull()
    .references(() => experiments.id, { onDelete: 'cascade' });

export interface Closed {
  /** The position after its last run. */
  nextPosition: number;
  attempts: number;
  startedAt: string | null;
  endedAt: string | null;
}

/** What a launch pinned, apart from the subjects, which its arms pin. */
export const revisions = pgTable(
  'revisions',
  {
    id: identifier().primaryKey(),
    experimentId: inExperiment(),
    number: integer().notNull(),
    attempts: integer().notNull(),
    repeats: integer().notNull(),
    taskVersionIds: json<string[]>().notNull(),
    /** The version id of each asset that its tasks mount, by key. */
    assets: json<Record<string, string>>()
      .notNull()
      .default(sql`'{}'`),
    machineKey: text().notNull(),
    machine: json<MachineContent>().notNull(),
    /** Set when the launch replaced the machine's limit, which `machine` then holds too. */
    timeoutSeconds: doublePrecision(),
    /** Null for a rubric given in place. */
    rubricKey: text(),
    criteria: json<Criterion[]>().notNull(),
    objectiveVersionId: identifier(),
    /** What the policy said when it was saved. History: a start asks today's. */
    decision: json<PolicyDecision>(),
    /** Its runs, children included, take the positions from this one on. Null unless it was started. */
    firstPosition: integer().default(0),
    /** How it stood when a later revision was started. */
    closed: json<Closed>(),
    /** Null where the experiment's maker saved it. */
    createdBy: text(),
    createdAt: createdAt(),
  },
  (table) => [unique().on(table.experimentId, table.number)],
);

export const arms = pgTable(
  'arms',
  {
    id: identifier().primaryKey(),
    experimentId: inExperiment(),
    revisionId: identifier()
      .notNull()
      .references(() => revisions.id, { onDelete: 'cascade' }),
    position: integer().notNull(),
    subjectId: identifier().notNull(),
    subjectVersionId: identifier().notNull(),
    agent: text().notNull(),
    colour: integer().notNull(),
    tally: json<Tally>().notNull(),
    /** Its revision's number. */
    revision: integer().notNull().default(1),
    /** What its owner said. While it is `offered`, its queued runs take no slot. */
    state: text().$type<Arm['state']>().notNull().default('accepted'),
    refusal: json<NonNullable<Arm['refusal']>>(),
    /** Null for an arm that the workers own. */
    offeredAt: moment(),
    conflicts: integer().notNull().default(0),
  },
  (table) => [
    index().on(table.experimentId),
    index().on(table.subjectId),
    index().on(table.revisionId),
    index('arms_offered')
      .on(table.offeredAt)
      .where(sql`${table.state} = 'offered'`),
  ],
);

export type ExperimentRow = typeof experiments.$inferSelect;
export type ArmRow = typeof arms.$inferSelect;
export type RevisionRow = typeof revisions.$inferSelect;
