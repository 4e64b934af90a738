<script lang="ts">
  import { api } from '$lib/client/api';
  import { collectionOf, type DefinitionKind } from '$lib/domain/definitions';
  import { LIMITS } from '$lib/domain/limits';
  import type { DefinitionSummary } from '$lib/protocol/definitions';
  import Input from '../ui/Input.svelte';

  interface Props {
    value: string;
    kind: DefinitionKind;
    /** Suggests only these kinds of agent. */
    variants?: string[];
    'aria-label'?: string;
    placeholder?: string;
    class?: string;
  }

  let { value = $bindable(), kind, variants, ...rest }: Props = $props();
  const listId = $props.id();
  let saved = $state.raw<DefinitionSummary[]>([]);

  function suggest(): void {
    // Without suggestions, a key can still be typed.
    api(`GET /${collectionOf(kind)}`, { limit: LIMITS.pageSize, kind: variants }).then(
      ({ items }) => (saved = items),
      () => undefined,
    );
  }
</script>

<Input bind:value list={listId} onfocus={suggest} autocomplete="off" {...rest} />
<datalist id={listId}>
  {#each saved as { id, key, preview } (id)}<option value={key}>{preview}</option>{/each}
</datalist>
