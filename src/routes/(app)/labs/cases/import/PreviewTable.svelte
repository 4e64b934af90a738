<script lang="ts">
  import Badge from '$lib/components/ui/Badge.svelte';
  import { plural } from '$lib/domain/text';
  import type { ImportPreview } from '$lib/protocol/task-imports';

  let { tasks }: { tasks: ImportPreview['tasks'] } = $props();
  const hasExpected = $derived(tasks.some(({ expected }) => expected !== null));
</script>

<table class="data-table table-fixed" aria-label="First cases">
  <thead>
    <tr>
      <th scope="col" class="w-20 sm:w-36">Key</th>
      <th scope="col">Prompt</th>
      {#if hasExpected}<th scope="col" class="w-24 sm:w-1/6">Expected</th>{/if}
      <th scope="col" class="w-1/3 max-sm:hidden">Also</th>
    </tr>
  </thead>
  <tbody>
    {#each tasks as { key, prompt, expected, tags, fields, checks, files } (key)}
      <tr>
        <td class="truncate font-medium">{key}</td>
        <td class="py-2"><p class="line-clamp-2 wrap-anywhere">{prompt}</p></td>
        {#if hasExpected}<td class="truncate text-muted">{expected}</td>{/if}
        <td class="py-2 text-xs text-muted max-sm:hidden">
          {#if checks.length > 0}<p class="truncate">Checks: {checks.join(', ')}</p>{/if}
          {#if fields.length > 0}<p class="truncate">Fields: {fields.join(', ')}</p>{/if}
          {#if files > 0}<p>{plural(files, 'file')}</p>{/if}
          {#if tags.length > 0}
            <p class="mt-1 flex gap-1 overflow-hidden">
              {#each tags as tag (tag)}<Badge>{tag}</Badge>{/each}
            </p>
          {/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>
