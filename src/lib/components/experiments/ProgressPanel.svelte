<script lang="ts">
  import { formatCount, formatMoney } from '$lib/client/format';
  import { hasRole } from '$lib/client/role';
  import { cappedSpend } from '$lib/domain/spend-cap';
  import { RUN_STATUSES } from '$lib/domain/status';
  import { plural } from '$lib/domain/text';
  import Notice from '../ui/Notice.svelte';
  import { STATUS_LOOKS } from '../ui/status';
  import ExperimentWait from '../workers/ExperimentWait.svelte';
  import { getExperiment } from './context';
  import LiveSetting from './LiveSetting.svelte';
  import ProgressBar from './ProgressBar.svelte';
  import SpendCap from './SpendCap.svelte';

  const live = getExperiment();
  const experiment = $derived(live.current);
  const showsSettings = $derived(
    experiment.arms.length > 0 && experiment.revision === experiment.currentRevision,
  );
  const showsCap = $derived(
    experiment.spendCapUsd !== null || (hasRole('member') && experiment.status !== 'complete'),
  );
</script>

<section aria-label="Progress" class="card flex max-xl:flex-col">
  <div class="flex min-w-0 flex-1 flex-col justify-center gap-2.5 px-4 py-3">
    <ProgressBar totals={experiment} class="h-2" />
    <!-- Every status keeps its place, so that the line doesn't jump as runs move. -->
    <ul
      class={[
        'grid grid-cols-3 gap-x-3 gap-y-1 text-xs tabular-nums sm:flex sm:flex-wrap',
        showsSettings && showsCap && 'xl:max-2xl:grid xl:max-2xl:grid-cols-[repeat(4,auto)]',
      ]}
    >
      {#each RUN_STATUSES as status (status)}
        {const { icon: Icon, text } = $derived(STATUS_LOOKS[status])}
        {const count = $derived(experiment.counts[status])}
        <li class={['flex items-center gap-1 whitespace-nowrap', count ? 'text-muted' : 'text-faint']}>
          <Icon size={13} class={count ? text : 'opacity-60'} />
          <span class={[count > 0 && 'font-semibold text-ink']}>{formatCount(count)}</span>
          {status}
        </li>
      {/each}
    </ul>
  </div>
  {#if showsSettings}
    <div class="grid grid-cols-2 max-xl:border-t sm:flex">
      <div class="grid min-w-0 max-xl:flex-1 xl:w-58 xl:border-l">
        <LiveSetting setting="attempts" label="Attempts each" />
      </div>
      <div class="grid min-w-0 border-l max-xl:flex-1 xl:w-54">
        <LiveSetting setting="concurrency" label="At once" />
      </div>
      {#if showsCap}
        <div class="col-span-2 grid min-w-0 max-xl:flex-1 max-sm:border-t sm:border-l xl:w-58">
          <SpendCap />
        </div>
      {/if}
    </div>
  {/if}
</section>
{#if experiment.capped}
  <Notice tone="warning" title="The spend cap of {formatMoney(experiment.spendCapUsd)} is reached">
    <p class="text-muted">
      {formatMoney(cappedSpend(experiment))} is spent, judges included. Raising the cap starts the {experiment
        .counts.queued > 0
        ? plural(experiment.counts.queued, 'queued run')
        : 'child runs that wait'}; cancelling keeps the results so far.
    </p>
  </Notice>
{/if}
<ExperimentWait {experiment} />
