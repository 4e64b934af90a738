import { formatShare, UNKNOWN } from '$lib/domain/format';
import { formatGap, formatValue, kindOf, MODES } from '$lib/domain/studies/measures';
import type { Comparison } from '$lib/protocol/comparisons';
import type { Accuracy, Evaluation, ObjectivePin, SubjectScores } from '$lib/protocol/evaluations';
import type { History } from '$lib/protocol/histories';
import { oneLine, table, type Column } from './table';

export const pinText = ({ key, version }: ObjectivePin): string => `${key} v${version}`;
export const gateText = (met: boolean | null): string => (met === null ? UNKNOWN : met ? 'passed' : 'failed');

function scoreColumns({ measures }: ObjectivePin): Column<SubjectScores>[] {
  return [
    ...measures.map(({ key }, index) => ({
      title: oneLine(kindOf(key).label),
      number: true,
      cell: ({ scores, rows }: SubjectScores): string => {
        const { value, known = 0 } = scores[index] ?? {};
        return formatValue(key, value) + (known > 0 && known < rows ? ` (${formatShare(known, rows)})` : '');
      },
    })),
    { title: 'Gate', cell: ({ gateMet }) => gateText(gateMet) },
  ];
}

const ACCURACY: Column<Accuracy>[] = [
  { title: 'Measure', cell: ({ key }) => kindOf(key).label },
  { title: 'Checked', cell: ({ count, unmatched }) => formatShare(count, count + unmatched) },
  {
    title: 'Mean error',
    cell: ({ key, meanAbsoluteError: error }) => (error === null ? UNKNOWN : formatGap(key, error)),
  },
  {
    title: 'Bias',
    cell: ({ key, bias }) => (bias === null ? UNKNOWN : `${bias < 0 ? '-' : '+'}${formatGap(key, bias)}`),
  },
  { title: 'Brier', cell: ({ brier }) => brier?.toFixed(3) ?? UNKNOWN },
];

export function evaluationText(evaluation: Evaluation): string {
  const { id, mode, status, objective, subjects, seal, accuracy, gateMet, grading } = evaluation;
  const of = evaluation.revision ? ` of revision ${evaluation.revision}` : '';
  const head = oneLine(`${MODES[mode]} evaluation ${id}${of}, under ${pinText(objective)}`);
  if (status !== 'complete')
    return `${head}\nIt is ${status}, with ${formatShare(grading.done, grading.total)} graded.`;
  const failures = subjects.flatMap(({ agent, scores }) =>
    scores.flatMap(({ gate }) => (gate?.met === false ? oneLine(`${agent}: ${gate.evidence}`) : [])),
  );
  return [
    head,
    seal && `Prediction sealed at ${seal.at}: ${seal.hash}`,
    table([{ title: 'Agent', cell: ({ agent }) => agent }, ...scoreColumns(objective)], subjects),
    accuracy.length > 0 && table(ACCURACY, accuracy),
    gateMet !== null && [`Gate ${gateText(gateMet)}.`, ...failures].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function comparisonText({ id, name, objective, candidates, notes }: Comparison): string {
  const columns: Column<Comparison['candidates'][number]>[] = [
    { title: 'Rank', cell: ({ rank, tied }) => `${rank}${tied ? ' (tie)' : ''}` },
    { title: 'Candidate', cell: ({ name }) => name },
    { title: 'Experiment', cell: ({ experiment }) => experiment.name },
    { title: 'Revision', cell: ({ revision }) => String(revision.number), number: true },
    ...scoreColumns(objective),
  ];
  const reasons = candidates.flatMap(({ next }) =>
    next
      ? [
          next.explanation,
          ...next.measures.map(({ key, explanation }) => `${kindOf(key).label}: ${explanation}`),
        ]
          .map(oneLine)
          .join('\n  ')
      : [],
  );
  const head = oneLine(`${name} (${id}), under ${pinText(objective)}`);
  return [head, table(columns, candidates), ...reasons, ...notes].join('\n\n');
}

export function historyText({ rows, totalRows }: History): string {
  if (rows.length === 0) return 'No results yet.';
  const text = table<History['rows'][number]>(
    [
      { title: 'Key', cell: ({ key }) => key },
      { title: 'Trend', cell: ({ trend }) => trend ?? '' },
      {
        title: 'Passed in each experiment, oldest first',
        cell: ({ cells }) => cells.map((cell) => (cell ? `${cell.passed}/${cell.of}` : UNKNOWN)).join(' '),
      },
    ],
    rows,
  );
  return totalRows > rows.length ? `${text}\n\n${formatShare(rows.length, totalRows)}.` : text;
}
