import { extname } from 'node:path';
import { invalid, type Issue } from '$lib/domain/refusal';
import { caseOf, type Valued } from '$lib/domain/studies/accuracy';
import { kindOf, readValue, type Measure, type Values } from '$lib/domain/studies/measures';
import { plural } from '$lib/domain/text';
import { csv, tsv } from '$lib/formats/tasks/delimited';
import { looseName } from '$lib/formats/tasks/format';
import { xlsx } from '$lib/formats/tasks/xlsx';
import {
  MOST_PREDICTED,
  predictedRow,
  type NewEvaluation,
  type PredictedRow,
} from '$lib/protocol/evaluations';
import { issuesOf } from '$lib/protocol/operation';
import { knownHashes, readContent } from '../files/contents';
import type { Db } from '../platform/db';

type Placed = PredictedRow & { path: string };
type Given = NewEvaluation<'prospective'>;

const TABLES = [csv, tsv, xlsx];
const MOST_ISSUES = 200;
const namesOf = (key: string): string[] => [key, kindOf(key).label];

async function readTable(
  db: Db,
  projectId: string,
  { name, hash }: NonNullable<Given['file']>,
  measures: readonly Measure[],
  issues: Issue[],
): Promise<Placed[]> {
  const format = TABLES.find(({ extensions }) => extensions.includes(extname(name).toLowerCase()));
  if (!format) throw invalid([{ path: 'file', message: 'A prediction is a CSV, TSV or xlsx file.' }]);
  if (!(await knownHashes(db, projectId, [hash])).has(hash))
    throw invalid([{ path: 'file', message: 'This file has not been uploaded to this project.' }]);
  const keys = measures.map(({ key }) => key);
  const rows: Placed[] = [];
  for await (const row of format.rows({ name, bytes: readContent(db, projectId, hash) }, ['agent'])) {
    const path = `${name}:${row.line}`;
    if (issues.length >= MOST_ISSUES) break;
    if (rows.length === MOST_PREDICTED)
      throw invalid([{ path, message: `A prediction has at most ${plural(MOST_PREDICTED, 'row')}.` }]);
    if ('problem' in row) {
      issues.push({ path, message: row.problem });
      continue;
    }
    const columnOf = (names: string[]): string | undefined =>
      Object.keys(row.values).find((column) => names.map(looseName).includes(looseName(column)));
    const cell = (...names: string[]): string | undefined =>
      row.text(columnOf(names) ?? '')?.trim() || undefined;
    if (!columnOf(['agent']) || !columnOf(keys.flatMap(namesOf))) {
      const message = `It needs a column "agent", and one for some of the measures: ${keys.join(', ')}.`;
      throw invalid([{ path: name, message }]);
    }
    if (keys.includes('durationMs') && columnOf(['duration']))
      throw invalid([
        { path: name, message: '"Duration" has no unit. Name it durationMs, in milliseconds.' },
      ]);
    const values = keys.map((key) => [key, cell(...namesOf(key))]).filter(([, value]) => value);
    const given = {
      agent: cell('agent'),
      task: cell('case', 'task'),
      values: Object.fromEntries(values) as Values,
    };
    const { data, error } = predictedRow.safeParse(given);
    if (data) rows.push({ ...data, path });
    else
      issues.push(...issuesOf(error).map((issue) => ({ path, message: `${issue.path}: ${issue.message}` })));
  }
  return rows;
}

/** The rows that were entered or uploaded, or a refusal with every bad one. */
export async function readPrediction(
  db: Db,
  projectId: string,
  { rows, file }: Given,
  measures: readonly Measure[],
): Promise<Valued[]> {
  const issues: Issue[] = [];
  const placed = file
    ? await readTable(db, projectId, file, measures, issues)
    : (rows ?? []).map((row, index) => ({ ...row, path: `rows.${index}` }));
  const seen = new Set<string>();
  const isByCase = new Map<string, boolean>();
  const prediction = placed.map(({ path, agent, task = null, values: written }): Valued => {
    const report = (message: string): unknown => issues.push({ path, message });
    if (seen.has(caseOf({ agent, task })))
      report(`"${agent}" is predicted twice${task ? ` on "${task}"` : ''}.`);
    else if (isByCase.get(agent) === !task) report(`Predict "${agent}" either as a whole or case by case.`);
    seen.add(caseOf({ agent, task }));
    isByCase.set(agent, Boolean(task));
    if (Object.keys(written).length === 0) report('This row predicts no value.');
    const values: Values = {};
    for (const [key, text] of Object.entries(written)) {
      const value = measures.some((measure) => measure.key === key)
        ? readValue(key, text)
        : { problem: `The objective has no measure "${key}".` };
      if (typeof value === 'number') values[key] = value;
      else report(value.problem);
    }
    return { agent, task, values };
  });
  if (issues.length > 0) throw invalid(issues);
  if (prediction.length === 0) throw invalid([{ path: 'file', message: 'This file has no rows.' }]);
  return prediction;
}
