<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Family, SubjectKind } from '$lib/domain/catalog';
  import DefinitionList from '../definitions/DefinitionList.svelte';
  import type { ListData } from '../definitions/load';
  import OwnAgentStatus from '../own-agents/OwnAgentStatus.svelte';
  import Badge from '../ui/Badge.svelte';
  import { KIND_NAMES } from './draft';

  let { family, ...rest }: { family: Family; data: ListData; icon: LucideIcon; description: string } =
    $props();
</script>

<DefinitionList kind={family} column="What runs" {...rest}>
  {#snippet cell({ key, kind, preview })}
    <span class="flex items-center gap-2.5">
      {#if kind !== 'simulation'}
        <span class="flex w-20 shrink-0"><Badge>{KIND_NAMES[kind as SubjectKind]}</Badge></span>
      {/if}
      {#if kind === 'own'}<OwnAgentStatus agent={key} />{/if}
      <span class={['truncate', (kind === 'command' || kind === 'simulation') && 'font-mono text-xs']}>
        {preview}
      </span>
    </span>
  {/snippet}
</DefinitionList>
