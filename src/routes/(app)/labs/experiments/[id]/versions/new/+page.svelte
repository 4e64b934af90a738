<script lang="ts">
  import Snowflake from '@lucide/svelte/icons/snowflake';
  import X from '@lucide/svelte/icons/x';
  import { onMount } from 'svelte';
  import { goto } from '$app/navigation';
  import { navigating, page } from '$app/state';
  import { api } from '$lib/client/api';
  import { formatCount } from '$lib/client/format';
  import { hasRole } from '$lib/client/role';
  import { setQuery } from '$lib/client/url-state';
  import { getExperiment } from '$lib/components/experiments/context';
  import { experimentHref } from '$lib/components/revisions/address';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import Checkbox from '$lib/components/ui/Checkbox.svelte';
  import EmptyState from '$lib/components/ui/EmptyState.svelte';
  import ErrorNotice from '$lib/components/ui/ErrorNotice.svelte';
  import Field from '$lib/components/ui/Field.svelte';
  import Input from '$lib/components/ui/Input.svelte';
  import Notice from '$lib/components/ui/Notice.svelte';
  import Pager, { FIRST_PAGE } from '$lib/components/ui/Pager.svelte';
  import { ROWS_A_PAGE } from '$lib/components/versions/frozen-query';
  import RunFilters from '$lib/components/versions/RunFilters.svelte';
  import RunRows from '$lib/components/versions/RunRows.svelte';
  import { plural } from '$lib/domain/text';
  import { VERSION_LIMITS } from '$lib/domain/versions';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const live = getExperiment();
  const { id, arms, status, revision, firstPosition } = $derived(live.current);
  const { items, total, next } = $derived(data.runs);
  const rows = $derived(
    items.map((run) => ({
      ...run,
      child: arms.length > 0 && run.position >= firstPosition + live.current.total,
    })),
  );
  const filters = $derived(Object.entries(data.filter).filter(([, value]) => value !== undefined));
  /** Those that came along from the run table, and have no control here. */
  const otherFilters = $derived(
    filters.filter(([name, value]) => !['q', 'status', 'agent'].includes(name) || [value].flat().length > 1),
  );

  let ticked = $derived(page.url.searchParams.getAll('tick'));
  let label = $state('');
  let error = $state<unknown>();
  let busy = $state(false);
  // Until then the browser would send the form by itself.
  let ready = $state(false);
  onMount(() => (ready = true));

  const scope = $derived.by(() => {
    if (ticked.length > 0) return plural(ticked.length, 'ticked run');
    return filters.length > 0
      ? plural(total, 'matching run')
      : `${total > 1 ? 'all ' : ''}${plural(total, 'run')}`;
  });

  function tick(ids: string[]): void {
    ticked = ids;
    void setQuery({ tick: ids });
  }

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const selection = ticked.length > 0 ? { runIds: ticked } : { filter: data.filter };
    try {
      const version = await api('POST /experiments/:id/versions', { id, revision, label, ...selection });
      await goto(`/versions/${version.id}`);
    } catch (thrown) {
      error = thrown;
    }
    busy = false;
  }
</script>

<Card
  title="Freeze a version"
  description="Nothing that happens later changes a version. To freeze only some runs, filter or tick them below."
>
  <form method="post" class="flex flex-col gap-3" {onsubmit}>
    <div class="flex flex-wrap items-end gap-2">
      <Field label="Label" class="w-96 max-w-full">
        <Input
          required
          autocomplete="off"
          maxlength={VERSION_LIMITS.label}
          placeholder="Table 2, as submitted"
          bind:value={label}
        />
      </Field>
      <Button
        type="submit"
        variant="primary"
        icon={Snowflake}
        {busy}
        disabled={!ready ||
          !hasRole('member') ||
          total + ticked.length === 0 ||
          (!busy && navigating.to !== null)}
      >
        Freeze {scope}
      </Button>
      <Button variant="ghost" href={experimentHref(live.current, '/versions')}>Cancel</Button>
    </div>
    {#if !hasRole('member')}
      <Notice>Only members can freeze a version. Ask an admin for that role.</Notice>
    {:else if status !== 'complete'}
      <Notice tone="warning">Some runs are still live. Each is frozen as it stands, and marked so.</Notice>
    {/if}
    <ErrorNotice {error} />
  </form>
</Card>

<section aria-label="Runs to freeze" class="card scroll-mt-16">
  <header class="flex flex-wrap items-center gap-2 border-b px-4 py-3">
    <h2 class="mr-auto font-semibold">
      Runs <span class="ml-1 font-normal text-faint tabular-nums">{formatCount(total)}</span>
    </h2>
    {#if ticked.length > 0}
      <Button variant="ghost" onclick={() => tick([])}>Untick {formatCount(ticked.length)}</Button>
    {/if}
    {#each otherFilters as [name, value] (name)}
      <Button icon={X} title="Remove this filter" onclick={() => setQuery({ [name]: null, ...FIRST_PAGE })}>
        <span class="max-w-56 truncate">{name}: {[value].flat().join(', ')}</span>
      </Button>
    {/each}
    <RunFilters agents={arms} />
  </header>
  <RunRows {rows} agents={arms}>
    {#snippet title(run)}
      <Checkbox
        aria-label={run.name}
        disabled={ticked.length >= VERSION_LIMITS.tickedRuns && !ticked.includes(run.id)}
        bind:checked={
          () => ticked.includes(run.id),
          (on) => tick(on ? [...ticked, run.id] : ticked.filter((one) => one !== run.id))
        }
      >
        <span class="truncate font-medium">{run.task ?? run.name}</span>
      </Checkbox>
    {/snippet}
  </RunRows>
  {#if items.length === 0}
    <EmptyState
      title={filters.length > 0 ? 'No runs match' : 'No runs yet'}
      description={filters.length > 0 ? 'Try another filter.' : 'A version needs at least one run.'}
    />
  {/if}
  <Pager size={ROWS_A_PAGE} shown={items.length} {total} {next} />
</section>
