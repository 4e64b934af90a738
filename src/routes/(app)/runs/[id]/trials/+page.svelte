<script lang="ts">
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import { getLiveRun } from '$lib/client/live-run.svelte';
  import TrialTable from '$lib/components/trials/TrialTable.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import EmptyState from '$lib/components/ui/EmptyState.svelte';

  const live = getLiveRun();
  const waiting = $derived(live.current.status === 'queued');
</script>

<Card flush>
  {#if live.trials.length}
    <TrialTable trials={live.trials} />
  {:else}
    <EmptyState
      icon={CircleDashed}
      title={waiting ? 'No trials yet' : 'This run has no trials'}
      description={waiting
        ? 'Its first trial shows here as soon as it starts.'
        : 'It ended before its first trial started.'}
    >
      <Button href="/labs/experiments/{live.current.experiment.id}">Open the experiment</Button>
    </EmptyState>
  {/if}
</Card>
