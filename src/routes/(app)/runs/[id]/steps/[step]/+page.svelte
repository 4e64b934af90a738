<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Footprints from '@lucide/svelte/icons/footprints';
  import { page } from '$app/state';
  import { formatCount } from '$lib/client/format';
  import { hrefWith, setQuery } from '$lib/client/url-state';
  import CaptureNotes from '$lib/components/diffs/CaptureNotes.svelte';
  import { captureName } from '$lib/components/diffs/captures';
  import DiffView from '$lib/components/diffs/DiffView.svelte';
  import { diffHref, filesHref, stepHref } from '$lib/components/runs/addresses';
  import { reloadOnNews } from '$lib/components/runs/reload-on-news.svelte';
  import StepRecord from '$lib/components/runs/StepRecord.svelte';
  import TrialChoice from '$lib/components/runs/TrialChoice.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import EmptyState from '$lib/components/ui/EmptyState.svelte';
  import { FIRST_PAGE } from '$lib/components/ui/Pager.svelte';
  import SearchInput from '$lib/components/ui/SearchInput.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import type { PageProps } from './$types';
  import { scrollable } from '$lib/components/ui/scrollable';

  let { data }: PageProps = $props();
  const { step, trialId, points, morePoints, record, capture, earlierCapture, previous, next } = $derived(
    data.step,
  );
  const q = $derived(page.url.searchParams.get('q') ?? '');
  const hasPoints = $derived(points.length > 0 || morePoints || q !== '');
  const hasRecord = $derived(Object.keys(record).length > 0);
  reloadOnNews(() => data.step.version);

  function toStep(other: number | null): object {
    if (other === null) return { disabled: true };
    const view = page.url.searchParams.get('view');
    const href = hrefWith({ q, view }, new URL(stepHref(data.run.id, other, trialId), page.url));
    return { href, 'data-sveltekit-keepfocus': '', 'data-sveltekit-noscroll': '' };
  }
</script>

<div class="flex flex-wrap items-center gap-x-3 gap-y-2">
  <h2 class="text-lg font-semibold tracking-tight tabular-nums">Step {formatCount(step)}</h2>
  <TrialChoice {trialId} onchange={(trial) => setQuery({ trial, ...FIRST_PAGE })} />
  {#if points[0]}<span class="text-faint"><Time at={new Date(points[0].time).toISOString()} /></span>{/if}
  <nav aria-label="Other steps" class="ml-auto flex gap-2">
    <Button icon={ChevronLeft} {...toStep(previous)}>Previous step</Button>
    <Button {...toStep(next)}>Next step<ChevronRight size={14} /></Button>
  </nav>
</div>

{#if hasPoints || hasRecord}
  <div
    class={['grid items-start gap-4', hasPoints && hasRecord && 'lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]']}
  >
    {#if hasPoints}
      <Card flush title="Points">
        {#snippet actions()}
          {#if q || morePoints || points.length > 10}
            <SearchInput label="Filter metrics" value={q} onsearch={(q) => setQuery({ q })} class="w-44" />
          {/if}
        {/snippet}
        <dl
          {@attach scrollable}
          class="grid max-h-96 grid-cols-[repeat(auto-fill,minmax(min(20rem,100%),1fr))] gap-x-10 overflow-y-auto px-4 py-2 empty:hidden"
        >
          {#each points as { key, value } (key)}
            <div class="flex items-baseline justify-between gap-4 py-1.5">
              <dt class="min-w-0 wrap-anywhere text-muted">{key}</dt>
              <dd class={['font-medium tabular-nums', typeof value === 'string' && 'text-warning']}>
                {value}
              </dd>
            </div>
          {/each}
        </dl>
        {#if morePoints}
          <p class="border-t px-4 py-2 text-xs text-faint">
            Only the first keys were read. Filter to reach the others.
          </p>
        {:else if !points.length}
          <p class="px-4 py-3 text-muted">No metric matches.</p>
        {/if}
      </Card>
    {/if}
    {#if hasRecord}<StepRecord {record} />{/if}
  </div>
{:else if !capture}
  <div class="card">
    <EmptyState
      icon={Footprints}
      title="Nothing was reported at this step"
      description="Previous and Next lead to the nearest steps that hold something."
    />
  </div>
{/if}

{#if capture && data.diff}
  <div class="mt-1 flex flex-wrap items-center gap-x-3 gap-y-2">
    <h2 class="text-base font-semibold">Workspace</h2>
    <p class="mr-auto text-faint">
      {earlierCapture
        ? `Compared with: ${captureName(earlierCapture)}`
        : 'The first capture, so every file is new'}
    </p>
    <Button size="sm" href={diffHref(data.run.id, earlierCapture?.id, capture.id)}>
      Compare with another state
    </Button>
    <Button size="sm" href={filesHref(capture)}>Browse the files</Button>
  </div>
  <CaptureNotes captures={[earlierCapture, capture]} />
  <DiffView diff={data.diff} />
{/if}
