import { formatMoney } from './format';
import type { Issue } from './refusal';
import { plural } from './text';

export interface Rules {
  subjects: string[] | null;
  models: string[] | null;
  machines: string[] | null;
  maxRuns: number | null;
  maxSpendUsd: number | null;
}

export const LISTS = { subjects: 'agent', models: 'model', machines: 'machine' } as const;
export type ListRule = keyof typeof LISTS;

/** What a launch would use, each name with the input that gives it. */
export type Use = Record<ListRule, { path: string; name: string }[]> & { runs: number };

const MEND = 'An admin can change the policy under Settings.';

export function isAllowed(allowed: readonly string[] | null, name: string): boolean {
  return (
    allowed?.some((one) => (one.endsWith('*') ? name.startsWith(one.slice(0, -1)) : one === name)) ?? true
  );
}

/** A name is reported once, however many tasks have it as their judge. */
export function violationsOf(rules: Rules, use: Use): Issue[] {
  const issues = (Object.keys(LISTS) as ListRule[]).flatMap((list) => {
    const seen = new Set<string>();
    return use[list].flatMap(({ path, name }) => {
      const key = `${path.startsWith('tasks') ? 'tasks' : path} ${name}`;
      if (seen.has(key)) return [];
      seen.add(key);
      if (isAllowed(rules[list], name)) return [];
      return { path, message: `Policy does not allow the ${LISTS[list]} "${name}". ${MEND}` };
    });
  });
  if (rules.maxRuns !== null && use.runs > rules.maxRuns) {
    const message = `This comes to ${plural(use.runs, 'run')}, and policy allows ${plural(rules.maxRuns, 'run')}. ${MEND}`;
    issues.push({ path: 'tasks', message });
  }
  return issues;
}

/** Null asks for no cap at all. */
export function capIssues({ maxSpendUsd }: Rules, cap: number | null): Issue[] {
  if (maxSpendUsd === null || (cap !== null && cap <= maxSpendUsd)) return [];
  return [
    {
      path: 'spendCapUsd',
      message: `Policy allows a spend cap of at most ${formatMoney(maxSpendUsd)}. ${MEND}`,
    },
  ];
}

export function capUnder({ maxSpendUsd }: Rules, cap: number | null): number | null {
  return maxSpendUsd === null ? cap : Math.min(cap ?? Infinity, maxSpendUsd);
}

/** Each rule in words, as pages and the CLI list them. */
export function describeRules(rules: Rules): { label: string; text: string }[] {
  const names = (list: string[] | null): string => (list === null ? 'Any' : list.join(', ') || 'None');
  return [
    { label: 'Agents', text: names(rules.subjects) },
    { label: 'Models', text: names(rules.models) },
    { label: 'Machines', text: names(rules.machines) },
    { label: 'Most runs', text: rules.maxRuns === null ? 'No ceiling' : plural(rules.maxRuns, 'run') },
    { label: 'Most spend', text: rules.maxSpendUsd === null ? 'No ceiling' : formatMoney(rules.maxSpendUsd) },
  ];
}
