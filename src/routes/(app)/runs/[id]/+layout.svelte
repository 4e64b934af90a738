<script lang="ts">
  import { page } from '$app/state';
  import { liveRun, setLiveRun } from '$lib/client/live-run.svelte';
  import { reportsItself } from '$lib/components/runs/origin';
  import RunDetails from '$lib/components/runs/RunDetails.svelte';
  import RunHeader from '$lib/components/runs/RunHeader.svelte';
  import Tabs from '$lib/components/ui/Tabs.svelte';
  import RunWait from '$lib/components/workers/RunWait.svelte';
  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();
  const run = $derived(data.run);
  const trials = $derived(data.trials);
  const live = setLiveRun(liveRun(() => ({ run, trials })));
  const links = $derived([
    { label: 'Metrics', href: `/runs/${run.id}` },
    ...(reportsItself(run) && !live.trials.length
      ? []
      : [{ label: 'Trials', href: `/runs/${run.id}/trials`, count: live.trials.length }]),
    { label: 'Steps', href: `/runs/${run.id}/steps` },
    { label: 'Files', href: `/runs/${run.id}/files` },
    { label: 'Sessions', href: `/runs/${run.id}/sessions` },
    { label: 'Related', href: `/runs/${run.id}/related` },
  ]);
  // A diff belongs to Files.
  const tabs = $derived(
    page.url.pathname.endsWith('/diff')
      ? links.map((tab) => ({ ...tab, current: tab.label === 'Files' }))
      : links,
  );
</script>

<div class="page">
  <RunHeader ancestry={data.ancestry} />
  {#if live.current.status === 'queued'}<RunWait id={run.id} />{/if}
  {#if data.details}<RunDetails loaded={data.details} version={run.detailsVersion} />{/if}
  <Tabs {tabs} />
  {#key run.id}{@render children()}{/key}
</div>
