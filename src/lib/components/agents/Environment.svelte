<script lang="ts">
  import PairsEditor from '../definitions/PairsEditor.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import type { AgentDraft, ErrorAt } from './draft';

  let { draft = $bindable(), at }: { draft: AgentDraft; at: ErrorAt } = $props();
</script>

<div class="flex flex-col gap-4">
  <PairsEditor bind:pairs={draft.env} noun="variable" error={at('env')} />
  {#if draft.kind !== 'chain'}
    <Field
      label="Secrets"
      hint="Names of the project’s secrets, separated by commas. An admin allows each, under Settings."
      error={at('secrets')}
    >
      <Input bind:value={draft.secrets} autocomplete="off" spellcheck="false" class="font-mono text-xs" />
    </Field>
  {/if}
</div>
