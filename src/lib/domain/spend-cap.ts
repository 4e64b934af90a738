import { totalsOf, type Tally, type Totals } from './tally';
import { addKnown, roundUsd } from './usage';

/** What a spend cap counts: the agents' and the judges' known spend, that of child runs too. */
export function cappedSpend({
  costUsd,
  judgeCostUsd,
  childCostUsd,
}: Pick<Totals, 'costUsd' | 'judgeCostUsd' | 'childCostUsd'>): number | null {
  return roundUsd(addKnown(addKnown(costUsd, judgeCostUsd), childCostUsd));
}

interface Capped {
  spendCapUsd: number | null;
  tally: Tally;
}

export function capReached({ spendCapUsd, tally }: Capped): boolean {
  return spendCapUsd !== null && (cappedSpend(totalsOf(tally)) ?? 0) >= spendCapUsd;
}

/** Whether an experiment starts no more runs for now. */
export function isHeld(experiment: Capped & { paused: boolean }): boolean {
  return experiment.paused || capReached(experiment);
}
