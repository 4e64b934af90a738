<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import { api } from '$lib/client/api';
  import { formatCount, formatDuration } from '$lib/client/format';
  import { getLiveRun } from '$lib/client/live-run.svelte';
  import { hasRole } from '$lib/client/role';
  import Button from '$lib/components/ui/Button.svelte';
  import { confirm } from '$lib/components/ui/confirm.svelte';
  import Notice from '$lib/components/ui/Notice.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import StatusBadge from '$lib/components/ui/StatusBadge.svelte';
  import SubjectLabel from '$lib/components/ui/SubjectLabel.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import { toastFailure } from '$lib/components/ui/toast.svelte';
  import { isLive } from '$lib/domain/status';
  import type { Output } from '$lib/protocol/api';
  import RunComments from '../company/RunComments.svelte';
  import WhoIsHere from '../company/WhoIsHere.svelte';
  import ChildActions from '../lineage/ChildActions.svelte';
  import RunEndings from '../owners/RunEndings.svelte';
  import ErrorText from './ErrorText.svelte';
  import Figures from './Figures.svelte';
  import { reportsItself } from './origin';
  import TrackedActions from './TrackedActions.svelte';

  let { ancestry }: { ancestry?: Output<'GET /runs/:id/ancestors'> } = $props();
  const live = getLiveRun();
  const run = $derived(live.current);
  const crumbs = $derived([
    { label: 'Experiments', href: '/labs/experiments' },
    {
      label: run.experiment.name,
      href: `/labs/experiments/${run.experiment.id}${run.experiment.revision ? `?revision=${run.experiment.revision}` : ''}`,
    },
    ...(ancestry?.ancestors ?? []).map(({ id, name }, index) => ({
      label: index === 0 && ancestry?.above ? `… / ${name}` : name,
      href: `/runs/${id}`,
    })),
  ]);

  async function cancel(): Promise<void> {
    const { id } = run;
    if (!(await confirm({ title: 'Cancel this run?', action: 'Cancel run', danger: true }))) return;
    await toastFailure(api('POST /runs/:id/cancel', { id }).then((answer) => (live.current = answer)));
  }
</script>

<PageHeader title={run.name} {crumbs}>
  {#snippet badge()}<StatusBadge status={run.status} pill />{/snippet}
  {#snippet actions()}
    <WhoIsHere experimentId={run.experiment.id} />
    <RunComments {run} />
    {#if !isLive(run.status)}<ChildActions {run} />{/if}
    {#if hasRole('member')}
      {#if reportsItself(run)}
        <TrackedActions />
      {:else if isLive(run.status)}
        <Button icon={Ban} onclick={cancel}>Cancel run</Button>
      {/if}
    {/if}
  {/snippet}
  {#if run.task !== null}<span class="max-w-full truncate sm:max-w-80" title={run.task}>
      <span class="text-faint">Task</span>
      {run.task}
    </span>{/if}
  {#if run.agent !== null}<span class="flex max-w-full sm:max-w-80">
      <SubjectLabel name={run.agent} colour={run.colour} />
    </span>{/if}
  {#if run.repeat > 1}<span><span class="text-faint">Repeat</span> {run.repeat}</span>{/if}
  <span class="text-faint">
    {run.startedAt ? 'Started' : 'Queued'}
    <Time at={run.startedAt ?? run.createdAt} />
  </span>
  {#if !reportsItself(run) || live.trials.length}
    <Figures of={run} first={{ Attempts: formatCount(run.attemptsUsed) }} inline />
  {:else if run.durationMs !== null}
    <span class="tabular-nums">
      <span class="text-faint">Duration</span>
      {formatDuration(run.durationMs)}
    </span>
  {/if}
  {#if ancestry?.warning}<span class="text-xs text-warning">{ancestry.warning}</span>{/if}
</PageHeader>

{#if run.status === 'errored' && run.error}
  <Notice tone="warning" title="This run has no result">
    <ErrorText error={run.error} />
  </Notice>
{/if}
<RunEndings />
