import { formatPercent, formatShare } from './format';
import type { Totals } from './tally';
import { plural } from './text';

/** What an experiment must reach for `crossrun run` to exit with 0. */
export interface Gate {
  /** A fraction. */
  minPassRate?: number;
}

export interface GateResult {
  name: string;
  met: boolean;
  evidence: string;
}

/** Covers the rounding in a rate that was written as a percentage. */
const ROUNDING = 1e-12;

/** Out of every run, so that cancelling the hard ones can't open the gate. */
function passRateGate({ firstAttemptRate: { passed, of }, total }: Totals, least: number): GateResult {
  const rate = total === 0 ? 0 : passed / total;
  const unjudged =
    total > of ? ` That counts ${plural(total - of, 'run')} with no result as not passed.` : '';
  return {
    name: 'Minimum pass rate',
    met: rate >= least - ROUNDING,
    evidence: `${formatPercent(rate)} (${formatShare(passed, total)}) passed on the first attempt; the minimum is ${formatPercent(least)}.${unjudged}`,
  };
}

/** One result for each condition that the gate sets. */
export function gateResults(experiment: Totals & { gate: Gate | null }): GateResult[] {
  const { minPassRate } = experiment.gate ?? {};
  return minPassRate === undefined ? [] : [passRateGate(experiment, minPassRate)];
}
