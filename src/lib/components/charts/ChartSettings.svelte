<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { page } from '$app/state';
  import { formatCount } from '$lib/client/format';
  import { setQuery } from '$lib/client/url-state';
  import Button from '$lib/components/ui/Button.svelte';
  import Segmented from '$lib/components/ui/Segmented.svelte';
  import { chartView, MOST_SMOOTHING } from './view';

  const AXES = [
    { value: 'step', label: 'Step' },
    { value: 'time', label: 'Time' },
  ] as const;
  const SCALES = [
    { value: 'linear', label: 'Linear' },
    { value: 'log', label: 'Log' },
  ] as const;

  const view = $derived(chartView(page.url));
  let smoothing = $derived(view.smoothing);
</script>

<Segmented
  label="Horizontal axis"
  options={AXES}
  value={view.axis}
  onchange={(axis) => setQuery({ axis: axis === 'time' ? axis : null })}
/>
<Segmented
  label="Scale"
  options={SCALES}
  value={view.log ? 'log' : 'linear'}
  onchange={(scale) => setQuery({ scale: scale === 'log' ? scale : null })}
/>
<label class="flex h-8 items-center gap-2 px-1 text-muted">
  Smoothing
  <input
    type="range"
    min="0"
    max={MOST_SMOOTHING}
    step="0.01"
    bind:value={smoothing}
    onchange={() => setQuery({ smoothing: smoothing || null })}
    class="w-24"
  />
  <span aria-hidden="true" class="w-7 text-xs text-faint tabular-nums">{smoothing.toFixed(2)}</span>
</label>
{#if view.zoom}
  <Button icon={X} title="Show every step" onclick={() => setQuery({ from: null, to: null })}>
    <span class="sr-only">Leave the zoom:</span>
    Steps {formatCount(view.zoom.from)}–{formatCount(view.zoom.to)}
  </Button>
{/if}
