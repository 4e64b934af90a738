<script lang="ts">
  import { page } from '$app/state';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import type { Snippet } from 'svelte';
  import { formatShare } from '$lib/client/format';
  import type { Claim, RunFilter } from '$lib/domain/statistics/summary';
  import type { Summary } from '$lib/protocol/results';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Claims from './Claims.svelte';
  import { revisionIn } from '../revisions/address';

  interface Props {
    experimentId: string;
    summary: Summary;
    /** By default, all of them. */
    kinds?: Claim['kind'][];
    controls?: Snippet;
  }

  let { experimentId, summary, kinds, controls }: Props = $props();
  const { runs, basis } = $derived(summary.analysis);
  const claims = $derived(summary.claims.filter(({ kind }) => kinds?.includes(kind) ?? true));

  function hrefOf(filter: RunFilter): string {
    const query = new URLSearchParams({
      ...filter,
      ...(revisionIn(page.url) && { revision: String(revisionIn(page.url)) }),
      ...(basis === 'first' && runs.retried > 0 && { attempt: 'first' }),
    });
    return `/labs/experiments/${experimentId}?${query}#runs`;
  }
</script>

<Card title="Summary">
  {#snippet actions()}
    {#if summary.provisional}
      <Badge class="tabular-nums">
        <Hourglass size={12} />Provisional: {formatShare(runs.total - runs.live, runs.total)} runs settled
      </Badge>
    {/if}
    {@render controls?.()}
  {/snippet}
  {#if claims.length}
    <Claims {claims} {hrefOf} />
  {:else}
    <p class="text-muted">
      {summary.provisional
        ? 'It appears with the first result.'
        : 'No run has a result, so there is nothing to sum up.'}
    </p>
  {/if}
</Card>
