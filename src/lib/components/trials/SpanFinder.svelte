<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { formatCount, formatShare } from '$lib/client/format';
  import Button from '../ui/Button.svelte';
  import SearchInput from '../ui/SearchInput.svelte';
  import type { SpanSearch } from './span-search.svelte';

  interface Props {
    search: SpanSearch;
    /** Which match is selected, from 0, or -1. */
    at: number;
    onfound: () => void;
    onstep: (step: 1 | -1) => void;
  }

  let { search, at, onfound, onstep }: Props = $props();
  let box: HTMLElement;
  const count = $derived(search.positions.size);
  const told = $derived(at < 0 ? `${formatCount(count)} found` : formatShare(at + 1, count));

  export const focus = (): void => box.querySelector('input')?.select();

  function pressed(event: KeyboardEvent): void {
    if (!(event.target instanceof HTMLInputElement)) return;
    if (event.key === 'Enter') onstep(event.shiftKey ? -1 : 1);
    if (event.key !== 'Escape') return;
    event.preventDefault();
    event.target.blur();
  }
</script>

<div bind:this={box} role="presentation" class="flex items-center gap-1" onkeydown={pressed}>
  {#if search.text || search.busy}
    <output class="mr-1 text-xs whitespace-nowrap text-faint">
      {search.busy ? 'Searching…' : count ? `${told}${search.more ? '+' : ''}` : 'No match'}
    </output>
    <Button
      variant="ghost"
      size="sm"
      icon={ChevronUp}
      aria-label="Previous match"
      disabled={!count}
      onclick={() => onstep(-1)}
    />
    <Button
      variant="ghost"
      size="sm"
      icon={ChevronDown}
      aria-label="Next match"
      disabled={!count}
      onclick={() => onstep(1)}
    />
  {/if}
  <SearchInput
    label="Search spans"
    value={search.text}
    class="w-38 sm:w-48 [&_input]:h-7"
    onsearch={async (text) => (await search.find(text)) && onfound()}
  />
</div>
