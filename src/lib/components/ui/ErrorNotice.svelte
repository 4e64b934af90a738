<script lang="ts">
  import { issuesAt, messageOf } from './errors';
  import Notice from './Notice.svelte';
  import { scrollable } from './scrollable';

  /** Shows nothing while `error` is empty. */
  let { error, title }: { error: unknown; title?: string } = $props();
  const issues = $derived(issuesAt(error));
</script>

{#if error}
  <Notice tone="danger" title={title ?? (issues.length > 1 ? 'These need mending:' : undefined)}>
    {#if issues.length > 1}
      <ul {@attach scrollable} class="mt-1 max-h-60 space-y-0.5 overflow-y-auto">
        {#each issues as { path, message }, index (index)}
          <li>
            {#if path}<code class="mr-2 text-xs text-danger">{path}</code>{/if}{message}
          </li>
        {/each}
      </ul>
    {:else}
      <p>{messageOf(error)}</p>
    {/if}
  </Notice>
{/if}
