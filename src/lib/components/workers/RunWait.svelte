<script lang="ts">
  import { api } from '$lib/client/api';
  import { keptFresh } from '$lib/client/kept-fresh.svelte';
  import { placeInLine } from '$lib/domain/waiting';
  import { liveFleet } from './live-fleet.svelte';
  import WaitNotice from './WaitNotice.svelte';

  let { id }: { id: string } = $props();

  const fleet = liveFleet(() => true);
  const answer = keptFresh({
    question: () => id,
    head: () => fleet.current?.version ?? 0,
    live: () => true,
    read: () => api('GET /runs/:id/waiting', { id }),
  });
  const wait = $derived(answer.current?.waiting);
</script>

{#if wait}<WaitNotice {wait} after={placeInLine(wait.ahead)} />{/if}
