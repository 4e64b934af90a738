<script lang="ts" generics="Item extends { position: number }">
  import type { Snippet } from 'svelte';
  import { formatCount } from '$lib/client/format';
  import { hrefWith } from '$lib/client/url-state';
  import Card from '../ui/Card.svelte';
  import { scrollable } from '../ui/scrollable';

  interface Props {
    title: string;
    list: { total: number; items: Item[] };
    none: string;
    row: Snippet<[Item]>;
  }

  let { title, list, none, row }: Props = $props();
</script>

<Card {title} flush class="min-w-0">
  {#snippet actions()}<span class="text-xs text-faint tabular-nums">{formatCount(list.total)}</span>{/snippet}
  <ul {@attach scrollable} class="max-h-56 overflow-y-auto py-1" aria-label={title}>
    {#each list.items as item, index (index)}
      <li>
        <a
          class="flex items-baseline gap-2 px-4 py-1.5 hover:bg-hover"
          href="{hrefWith({ span: item.position })}#transcript"
          data-sveltekit-replacestate
        >
          {@render row(item)}
        </a>
      </li>
    {:else}
      <li class="px-4 py-1.5 text-muted">{none}</li>
    {/each}
    {#if list.total > list.items.length}
      <li class="px-4 py-1.5 text-xs text-faint">
        The transcript has {formatCount(list.total - list.items.length)} more.
      </li>
    {/if}
  </ul>
</Card>
