<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { goto } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { hasRole } from '$lib/client/role';
  import GateBadge from '$lib/components/studies/GateBadge.svelte';
  import MeasureHeads from '$lib/components/studies/MeasureHeads.svelte';
  import ObjectiveLink from '$lib/components/studies/ObjectiveLink.svelte';
  import ScoreCells from '$lib/components/studies/ScoreCells.svelte';
  import Badge from '$lib/components/ui/Badge.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import { confirm } from '$lib/components/ui/confirm.svelte';
  import Notice from '$lib/components/ui/Notice.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import SubjectLabel from '$lib/components/ui/SubjectLabel.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import { toastFailure } from '$lib/components/ui/toast.svelte';
  import { kindOf } from '$lib/domain/studies/measures';
  import type { PageProps } from './$types';

  const RESULTS = {
    better: { label: 'Better', text: 'text-passed' },
    worse: { label: 'Worse', text: 'text-failed' },
    tie: { label: 'Tie', text: 'text-faint' },
  };

  let { data }: PageProps = $props();
  const { id, name, objective, candidates, notes, createdBy, createdAt } = $derived(data.comparison);

  async function remove(): Promise<void> {
    const question = { title: `Delete ${name}?`, description: 'Its experiments and evaluations stay.' };
    if (!(await confirm({ ...question, action: 'Delete comparison', danger: true }))) return;
    if (await toastFailure(api('DELETE /comparisons/:id', { id }))) await goto('/labs/comparisons');
  }
</script>

<div class="page">
  <PageHeader
    title={name}
    description={objective.goal}
    crumbs={[{ label: 'Comparisons', href: '/labs/comparisons' }]}
  >
    {#snippet actions()}
      {#if hasRole('admin')}<Button icon={Trash} onclick={remove}>Delete</Button>{/if}
    {/snippet}
    <span>Under <ObjectiveLink {objective} /></span>
    <span>By {createdBy} <Time at={createdAt} /></span>
  </PageHeader>
  {#if notes.length > 0}<Notice tone="warning" title="Not like for like">{notes.join(' ')}</Notice>{/if}

  <Card title="Ranking" flush>
    <table class="data-table" aria-label="Ranking">
      <thead>
        <tr class="*:py-2 *:align-top">
          <th scope="col" class="sm:w-24">Rank</th>
          <th scope="col">Candidate</th>
          <MeasureHeads measures={objective.measures} />
          <th scope="col" class="w-36 pl-8 max-sm:hidden">Gate</th>
        </tr>
      </thead>
      <tbody>
        {#each candidates as candidate, index (index)}
          <tr>
            <td class="whitespace-nowrap">
              <span class="mr-1 text-lg font-semibold">{candidate.rank}</span>
              {#if candidate.tied}<Badge>Tie</Badge>{/if}
            </td>
            <td class="max-w-40 py-2 sm:max-w-96">
              <p class="font-medium"><SubjectLabel name={candidate.name} colour={candidate.colour} /></p>
              <p class="truncate text-xs text-faint">
                <a class="link" href="/labs/evaluations/{candidate.evaluationId}">Evaluation</a> of
                <a
                  class="link"
                  href="/labs/experiments/{candidate.experiment.id}?revision={candidate.revision.number}"
                >
                  {candidate.experiment.name}, revision {candidate.revision.number}
                </a>
              </p>
            </td>
            <ScoreCells subject={candidate} />
            <td class="pl-8 whitespace-nowrap max-sm:hidden"><GateBadge met={candidate.gateMet} /></td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Card>

  <Card
    title="Why this order"
    description="The gate comes first. Then a measure counts, by its weight, only where the difference by case is significant at 5%, corrected for every test here."
    flush
  >
    <ol class="divide-y">
      {#each candidates as { name, rank, next }, index (index)}
        {const below = $derived(candidates[index + 1])}
        {#if next && below}
          <li class="px-4 py-3">
            <h3 class="font-medium">{name} {rank === below.rank ? 'ties with' : 'is above'} {below.name}</h3>
            <p class="text-muted">{next.explanation}</p>
            <dl class="mt-2 grid grid-cols-[auto_3.5rem_1fr] gap-x-4 gap-y-1 text-xs">
              {#each next.measures as { key, result, explanation } (key)}
                <dt class="text-muted">{kindOf(key).label}</dt>
                <dd class={['font-medium', RESULTS[result].text]}>{RESULTS[result].label}</dd>
                <dd class="text-muted">{explanation}</dd>
              {/each}
            </dl>
          </li>
        {/if}
      {/each}
    </ol>
  </Card>
</div>
