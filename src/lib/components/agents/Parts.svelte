<script lang="ts">
  import type { Part } from '$lib/protocol/workflows';
  import Card from '../ui/Card.svelte';

  let { parts, isChain }: { parts: Part[]; isChain: boolean } = $props();
</script>

<Card title={isChain ? 'Saved links' : 'Sealed inputs'} flush>
  <ul class="divide-y">
    {#each parts as { id, key, version, latestVersion, hash, changed, problem }, index (index)}
      <li class="px-4 py-2.5">
        <p class="flex items-baseline justify-between gap-3">
          <a class="link truncate" href="/labs/{isChain ? 'agents' : 'assets'}/{id}?version={version}">
            {key}
          </a>
          <span class="shrink-0 text-xs text-faint">Version {version}</span>
        </p>
        {#if hash}<code class="block truncate text-xs text-faint" title={hash}>SHA-256 {hash}</code>{/if}
        {#if changed}<p class="text-xs text-warning">Changed: the latest is version {latestVersion}.</p>{/if}
        {#if problem}<p class="text-xs text-warning">{problem}</p>{/if}
      </li>
    {/each}
  </ul>
</Card>
