<!-- Says why queued runs wait, where the experiment's own controls do not show it. -->
<script lang="ts">
  import type { Experiment } from '$lib/protocol/experiments';
  import { liveFleet } from './live-fleet.svelte';
  import { concernsWorkers } from './reasons';
  import WaitNotice from './WaitNotice.svelte';

  let { experiment }: { experiment: Experiment } = $props();

  const fleet = liveFleet(() => experiment.counts.queued > 0 && !experiment.paused && !experiment.capped);
  const wait = $derived(fleet.current?.waiting.find(({ id }) => id === experiment.id));
</script>

{#if wait && (concernsWorkers(wait) || wait.reason === 'ownerOffline')}<WaitNotice {wait} />{/if}
