import { formatMoney } from '$lib/domain/format';
import { capUnder } from '$lib/domain/policy';
import { invalid, type Issue } from '$lib/domain/refusal';
import { capReached } from '$lib/domain/spend-cap';
import type { ArmRow } from '../experiments/schema';
import { readPinned } from '../experiments/pinned';
import type { Ledger } from '../runs/ledger';
import { decide } from './decide';
import { readPolicy } from './read';

interface MoreWork {
  /** The arms that would work, unless all would. */
  arms?: readonly Pick<ArmRow, 'agent'>[];
  /** How many runs would be added. */
  added?: number;
}

/** What today's policy has against more work in the current revision. It lowers the spend cap to today's ceiling. */
export async function policyIssues(
  ledger: Ledger,
  { arms = ledger.arms, added = 0 }: MoreWork = {},
): Promise<Issue[]> {
  const { tx, experiment } = ledger;
  const policy = await readPolicy(tx, experiment.projectId);
  if (policy.version === 0) return [];
  const { rules } = policy;
  const pinned = await readPinned(tx, experiment.id, experiment.revision, { tasks: rules.models !== null });
  const agents = pinned.agents.filter(({ key }) => arms.some(({ agent }) => agent === key));
  const runs = experiment.nextPosition - experiment.firstPosition + added;
  const { violations } = decide(policy, { ...pinned, agents }, runs);
  experiment.spendCapUsd = capUnder(rules, experiment.spendCapUsd);
  if (capReached({ tally: experiment.tally, spendCapUsd: rules.maxSpendUsd })) {
    const message = `This has spent the ${formatMoney(rules.maxSpendUsd)} that policy allows. An admin can change the policy under Settings.`;
    violations.push({ path: 'spendCapUsd', message });
  }
  return violations;
}

export async function requireCurrentPolicy(ledger: Ledger, work?: MoreWork): Promise<void> {
  const issues = await policyIssues(ledger, work);
  if (issues.length > 0) throw invalid(issues);
}
