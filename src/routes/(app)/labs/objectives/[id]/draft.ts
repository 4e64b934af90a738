import { formatValue, METRIC, metricOf, readValue, type Direction } from '$lib/domain/studies/measures';
import type { Content, ContentInput } from '$lib/protocol/definitions';

export interface MeasureDraft {
  /** A built-in measure's key, or `METRIC`. */
  kind: string;
  metric: string;
  direction: Direction;
  weight: number;
  gate: string;
}

export interface Draft {
  goal: string;
  measures: MeasureDraft[];
}

export const blankMeasure = (): MeasureDraft => ({
  kind: 'passRate',
  metric: '',
  direction: 'higher',
  weight: 1,
  gate: '',
});

/** A pass rate as a percentage, where that reads back as the same number. */
function gateText(key: string, gate?: number): string {
  const shown = formatValue(key, gate);
  return key === 'passRate' && readValue(key, shown) === gate ? shown : String(gate ?? '');
}

export function toDraft(content?: Content<'objective'>): Draft {
  const measures = content?.measures.map(({ key, direction, weight, gate }): MeasureDraft => {
    const metric = metricOf(key) ?? '';
    return { kind: metric ? METRIC : key, metric, direction, weight, gate: gateText(key, gate) };
  });
  return { goal: content?.goal ?? '', measures: measures ?? [blankMeasure()] };
}

export function toContent({ goal, measures }: Draft): ContentInput<'objective'> {
  return {
    goal,
    measures: measures.map(({ kind, metric, direction, weight, gate }) => ({
      key: kind === METRIC ? METRIC + metric.trim() : kind,
      direction,
      weight,
      gate: gate.trim() || undefined,
    })),
  };
}
