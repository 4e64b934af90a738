import type { ExportedRun, ExportQuery } from '$lib/protocol/exports';
import type { Actor } from '../access/actor';
import { runScope } from '../experiments/scope';
import type { App } from '../platform/app';
import { attachment } from '../platform/attachment';
import { exportedRuns } from './read';

type Batches = AsyncIterable<ExportedRun[]>;

const CSV_COLUMNS = [
  ...['id', 'name', 'task', 'agent', 'repeat', 'status', 'firstAttempt', 'attemptsUsed', 'score', 'reward'],
  ...['met', 'unmet', 'durationMs', 'costUsd', 'judgeCostUsd', 'inputTokens', 'outputTokens', 'cachedTokens'],
  ...['cacheWriteTokens', 'startedAt', 'endedAt', 'origin', 'parentId', 'title', 'error', 'refused'],
];
const CSV_TEXTS = ['prompt', 'expected', 'fields', 'answer'];

function criteriaKeys({ verdicts }: ExportedRun, met: boolean): string {
  return verdicts
    .filter((verdict) => verdict.met === met)
    .map(({ key }) => key)
    .join(', ');
}

async function* csv(batches: Batches, { texts }: ExportQuery): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  const columns = texts ? [...CSV_COLUMNS, ...CSV_TEXTS] : CSV_COLUMNS;
  // Without the mark, Excel reads UTF-8 as another encoding.
  yield stringify([columns], { bom: true });
  for await (const batch of batches) {
    const rows = batch.map((run) => ({
      ...run,
      refused: String(run.refused),
      met: criteriaKeys(run, true),
      unmet: criteriaKeys(run, false),
    }));
    // Quoted, or a spreadsheet that splits at semicolons would find a formula in the middle of a text.
    yield stringify(rows, { columns, escape_formulas: true, quoted_match: /[;\t\r]/ });
  }
}

async function* jsonl(batches: Batches): AsyncGenerator<string> {
  for await (const batch of batches) yield batch.map((run) => `${JSON.stringify(run)}\n`).join('');
}

const FORMATS = {
  csv: { write: csv, type: 'text/csv; charset=utf-8' },
  jsonl: { write: jsonl, type: 'application/jsonl; charset=utf-8' },
};

export async function exportRuns(app: App, actor: Actor, query: ExportQuery): Promise<Response> {
  const scope = await runScope(app.db, actor.projectId, query);
  const { write, type } = FORMATS[query.format];
  return attachment(`runs-${query.id}.${query.format}`, write(exportedRuns(app.db, scope, query), query), {
    'content-type': type,
  });
}
