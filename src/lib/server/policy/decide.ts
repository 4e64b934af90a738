import { placedLinks } from '$lib/domain/chains';
import { violationsOf, type Use } from '$lib/domain/policy';
import type { Policy, PolicyDecision } from '$lib/protocol/policy';
import type { AgentContent } from '$lib/protocol/subjects';
import { placeCriteria } from '../experiments/criteria-issues';
import type { Work } from '../experiments/preflight';

type Parts = Pick<Work, 'tasks' | 'agents' | 'criteria'> & { machine?: { key: string } };

function useOf({ tasks, agents, criteria, machine }: Parts, runs: number): Use {
  const judges = placeCriteria(criteria, tasks).map(({ path, criterion }) => ({ path, content: criterion }));
  const links = placedLinks<AgentContent>(agents);
  const savedLinks = links.filter(({ version }) => version !== undefined);
  return {
    subjects: [...agents, ...savedLinks].map(({ path, key }) => ({ path, name: key })),
    models: [...agents, ...links, ...judges].flatMap(({ path, content }) =>
      content.model ? { path, name: content.model } : [],
    ),
    machines: machine ? [{ path: 'machine', name: machine.key }] : [],
    runs,
  };
}

export function decide(policy: Policy, parts: Parts, runs: number): PolicyDecision {
  const violations = policy.version === 0 ? [] : violationsOf(policy.rules, useOf(parts, runs));
  return { policy, violations, at: new Date().toISOString() };
}
