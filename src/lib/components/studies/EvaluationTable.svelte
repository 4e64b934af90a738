<script lang="ts">
  import { MODES } from '$lib/domain/studies/measures';
  import type { EvaluationSummary } from '$lib/protocol/evaluations';
  import Checkbox from '../ui/Checkbox.svelte';
  import Time from '../ui/Time.svelte';
  import GateBadge from './GateBadge.svelte';
  import ObjectiveLink from './ObjectiveLink.svelte';

  interface Props {
    rows: (EvaluationSummary & { agents: string[] })[];
    /** The ids of the ticked rows. Without it, rows have no boxes. */
    ticked?: string[];
  }

  let { rows, ticked = $bindable() }: Props = $props();
</script>

<div class="relative overflow-x-auto">
  <table class="data-table" aria-label="Evaluations">
    <thead>
      <tr>
        {#if ticked}<th scope="col" class="w-9 pr-0"><span class="sr-only">Select</span></th>{/if}
        <th scope="col">Of</th>
        <th scope="col">Mode</th>
        <th scope="col">Objective</th>
        <th scope="col" class="max-lg:hidden">Agents</th>
        <th scope="col">Gate</th>
        <th scope="col" class="number">Made</th>
      </tr>
    </thead>
    <tbody class="whitespace-nowrap">
      {#each rows as { id, mode, status, objective, experiment, revision, agents, gateMet, createdAt } (id)}
        <tr>
          {#if ticked}
            <td class="pr-0">
              {#if experiment && status === 'complete'}
                <Checkbox
                  class="relative z-10 h-10"
                  aria-label="Select {experiment.name}{revision && revision > 1
                    ? `, revision ${revision}`
                    : ''}, {MODES[mode]}, under {objective.key} version {objective.version}"
                  checked={ticked.includes(id)}
                  onchange={(on) =>
                    (ticked = on ? [...(ticked ?? []), id] : ticked?.filter((other) => other !== id))}
                />
              {/if}
            </td>
          {/if}
          <td class="max-w-72 truncate">
            <a href="/labs/evaluations/{id}" class="row-link font-medium">
              {experiment?.name ?? 'A prediction'}
            </a>
            {#if revision && revision > 1}<span class="text-xs text-faint">revision {revision}</span>{/if}
          </td>
          <td class="text-muted">{MODES[mode]}</td>
          <td class="max-w-64 truncate"><ObjectiveLink {objective} /></td>
          <td class="max-w-56 truncate text-muted max-lg:hidden">{agents.join(', ')}</td>
          <td><GateBadge met={gateMet} {status} /></td>
          <td class="number text-muted"><Time at={createdAt} /></td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
