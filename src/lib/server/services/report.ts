import { and, eq, sql } from 'drizzle-orm';
import type { HeardEnding } from '$lib/protocol/dispatches';
import { agentEvent } from '$lib/protocol/events';
import { issuesOf, tryParse } from '$lib/protocol/operation';
import type { RunReport, ServiceEnding } from '$lib/protocol/services';
import { hearEnding } from '../dispatches/endings';
import { hintDispatch } from '../dispatches/hints';
import { addBatch, lockDispatch } from '../dispatches/hold';
import { handovers, type HandoverRow } from '../dispatches/schema';
import type { App } from '../platform/app';

const EVENTS_A_BATCH = 1_000;
const MOST_WARNINGS = 20;

function endingOf(told: ServiceEnding, warnings: string[]): HeardEnding {
  if (told.kind !== 'finished') return told;
  const { answer, log, durationMs, files } = told;
  return {
    kind: 'finished',
    exitCode: 0,
    stopped: null,
    stdout: { text: answer, droppedBytes: 0 },
    stderr: { text: log, droppedBytes: 0 },
    durationMs,
    warnings,
    files: files ?? [],
  };
}

/** Stores the events that follow those read so far, and answers with all the warnings about bad ones. */
async function takeEvents(app: App, handover: HandoverRow, given: unknown[]): Promise<string[]> {
  const { id, eventsRead } = handover;
  if (given.length === 0) return handover.warnings;
  const read = given.map((event) => tryParse(agentEvent, event));
  const complaints = read.flatMap(({ error }, index) => {
    const [issue] = error ? issuesOf(error) : [];
    const why = issue && [issue.path, issue.message].filter(Boolean).join(': ');
    return why ? [`The service's event ${eventsRead + index + 1} was left out. ${why}`] : [];
  });
  const warnings = [...handover.warnings, ...complaints].slice(0, MOST_WARNINGS);
  await app.db.transaction(async (tx) => {
    const dispatch = await lockDispatch(tx, id);
    const [advanced] = await tx
      .update(handovers)
      .set({ eventsRead: sql`${handovers.eventsRead} + ${given.length}`, warnings })
      .where(and(eq(handovers.id, id), eq(handovers.eventsRead, eventsRead)))
      .returning({ id: handovers.id });
    if (!advanced || !dispatch?.isOpen) return;
    for (let start = 0; start < read.length; start += EVENTS_A_BATCH) {
      const events = read.slice(start, start + EVENTS_A_BATCH).flatMap(({ data }) => data ?? []);
      await addBatch(app, tx, id, eventsRead + start + 1, { events });
    }
  });
  hintDispatch(app, `dispatch:${id}`);
  return warnings;
}

/** Takes a service's report as a `crossrun dev`'s is taken. */
export async function takeReport(app: App, handover: HandoverRow, report: RunReport): Promise<void> {
  const warnings = await takeEvents(app, handover, report.events ?? []);
  if (report.ending) await hearEnding(app, handover.id, endingOf(report.ending, warnings));
}
