<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { ComponentProps, Snippet } from 'svelte';
  import { hasRole } from '$lib/client/role';
  import type { List } from '$lib/protocol/operation';
  import Button from './Button.svelte';
  import EmptyState from './EmptyState.svelte';
  import PageHeader from './PageHeader.svelte';
  import Pager from './Pager.svelte';

  interface Props extends Pick<ComponentProps<typeof EmptyState>, 'icon'> {
    title: string;
    description?: string;
    noun: string;
    /** Where members make a new one. */
    newHref: string;
    /** What to do when there are none. */
    advice: string;
    list: List<unknown>;
    pageSize: number;
    /** The rows. */
    children: Snippet;
  }

  let { title, description, noun, newHref, icon, advice, list, pageSize, children }: Props = $props();
</script>

<div class="page">
  <PageHeader {title} {description}>
    {#snippet actions()}
      {#if hasRole('member')}<Button variant="primary" icon={Plus} href={newHref}>New {noun}</Button>{/if}
    {/snippet}
  </PageHeader>
  <div class="card">
    {#if list.total === 0}
      <EmptyState {icon} title="No {noun}s yet" description={advice} />
    {:else}
      {@render children()}
      <Pager size={pageSize} shown={list.items.length} total={list.total} next={list.next} />
    {/if}
  </div>
</div>
