<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { Snippet } from 'svelte';
  import { formatCount } from '$lib/client/format';
  import type { HeldRows } from '$lib/client/held-rows.svelte';

  interface Props {
    list: Pick<HeldRows<unknown>, 'held' | 'release' | 'watch'>;
    children: Snippet;
  }

  let { list, children }: Props = $props();
  let rows: HTMLElement;

  const label = $derived.by(() => {
    if (!list.held) return undefined;
    const { added, removed } = list.held;
    if (added) return `${formatCount(added)} new`;
    return removed ? `${formatCount(removed)} gone` : 'New order';
  });

  function release(): void {
    list.release();
    // The button is about to go; the keyboard carries on from the top of the list.
    rows.parentElement?.focus({ preventScroll: true });
    if (rows.getBoundingClientRect().top < 0) rows.scrollIntoView();
  }
</script>

<div tabindex="-1" class="outline-none">
  <!-- Said once: the count on the button may change many times a second. -->
  <p role="status" class="sr-only">{label ? 'Changes to the list are waiting' : ''}</p>
  <!-- Takes no room, so that appearing moves nothing. -->
  <div class="sticky top-16 z-20 flex h-0 items-center justify-center lg:top-6">
    {#if label}
      <button
        type="button"
        class="flex h-7 animate-appear items-center gap-1.5 rounded-full bg-primary px-3 text-xs font-medium text-white tabular-nums shadow-float hover:brightness-110"
        onclick={release}
      >
        <RefreshCw size={12} />{label}
      </button>
    {/if}
  </div>
  <div bind:this={rows} {@attach list.watch} class="relative scroll-mt-28 overflow-x-auto">
    {@render children()}
  </div>
</div>
