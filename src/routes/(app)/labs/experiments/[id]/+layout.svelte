<script lang="ts">
  import Monitor from '@lucide/svelte/icons/monitor';
  import Timer from '@lucide/svelte/icons/timer';

  import { page } from '$app/state';
  import { liveExperiment } from '$lib/client/live-experiment.svelte';

  import ActivityLine from '$lib/components/company/ActivityLine.svelte';
  import WhoIsHere from '$lib/components/company/WhoIsHere.svelte';
  import { setExperiment } from '$lib/components/experiments/context';
  import Elapsed from '$lib/components/experiments/Elapsed.svelte';
  import ExperimentActions from '$lib/components/experiments/ExperimentActions.svelte';
  import ProgressPanel from '$lib/components/experiments/ProgressPanel.svelte';
  import { shownStatus } from '$lib/components/experiments/shown-status';
  import { tabTitle } from '$lib/components/experiments/tab-title';
  import Readback from '$lib/components/owners/Readback.svelte';
  import { experimentHref } from '$lib/components/revisions/address';
  import RevisionNotice from '$lib/components/revisions/RevisionNotice.svelte';
  import Badge from '$lib/components/ui/Badge.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import StatusBadge from '$lib/components/ui/StatusBadge.svelte';
  import Tabs from '$lib/components/ui/Tabs.svelte';
  import Time from '$lib/components/ui/Time.svelte';

  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();

  const live = setExperiment(liveExperiment(() => data.experiment));
  const experiment = $derived(live.current);
  const { id, name, status, startedAt, endedAt } = $derived(experiment);

  const { revision, latestRevision, saved } = $derived(experiment);

  const tabs = $derived(
    [
      { label: 'Overview', tab: '', shown: true },
      { label: 'Runs', tab: '/runs', shown: !saved },
      { label: 'Compare', tab: '/compare', shown: experiment.total >= 2 },
      { label: 'Versions', tab: '/versions', shown: !saved },
      {
        label: 'Revisions',
        tab: '/revisions',
        shown: latestRevision > 1 || page.url.pathname.endsWith('/revisions'),
      },
    ]
      .filter(({ shown }) => shown)
      .map(({ label, tab }) => ({
        label,
        href: experimentHref(experiment, tab),
        current: (page.url.pathname.split('/')[4] ?? '') === tab.slice(1),
      })),
  );
</script>

{#key `${id} ${revision}`}
  <div class="page gap-4">
    <PageHeader
      title={name}
      documentTitle={tabTitle(experiment)}
      crumbs={[{ label: 'Experiments', href: '/labs/experiments' }]}
    >
      {#snippet badge()}<StatusBadge pill status={shownStatus(experiment)} />
        {#if latestRevision > 1}<Badge>Revision {revision}</Badge>{/if}{/snippet}
      {#snippet actions()}
        <WhoIsHere experimentId={id} />
        {#if revision === experiment.currentRevision && !saved}<Button
            href="/labs/experiments/{id}/wall"
            icon={Monitor}
            aria-label="Wall screen"
            class="max-md:hidden"
          />{/if}
        <ExperimentActions />
      {/snippet}
      <span>
        {saved || latestRevision > 1 || experiment.arms.length === 0 ? 'Made' : 'Launched'} by {experiment.createdBy}
        <Time at={experiment.createdAt} />
      </span>
      {#if experiment.scheduleId}<a class="link" href="/labs/experiments?scheduleId={experiment.scheduleId}">
          On a schedule
        </a>{/if}
      {#if startedAt && (endedAt || status !== 'complete')}
        <span class="flex items-center gap-1">
          <Timer size={14} class="text-faint" /><span class="sr-only">Elapsed</span>
          <Elapsed {startedAt} {endedAt} />
        </span>
      {/if}
      <ActivityLine activity={experiment.activity} />
    </PageHeader>
    <RevisionNotice />
    <Readback {experiment} />
    {#if !saved}<ProgressPanel />{/if}
    <Tabs {tabs} />
    {@render children()}
  </div>
{/key}
