<script lang="ts">
  import { CLIS, USE_NAMES } from '$lib/domain/catalog';
  import ModelField from '../connections/ModelField.svelte';
  import Field from '../ui/Field.svelte';
  import Select from '../ui/Select.svelte';
  import Textarea from '../ui/Textarea.svelte';
  import type { AgentDraft, ErrorAt } from './draft';
  import ModelSettings from './ModelSettings.svelte';

  let { draft = $bindable(), at }: { draft: AgentDraft; at: ErrorAt } = $props();
</script>

{#if draft.kind === 'model'}
  <ModelSettings bind:draft {at} />
{:else if draft.kind === 'cli'}
  <Field label="CLI" hint="It must be installed where the workers run, or in the machine’s image.">
    <Select
      bind:value={draft.cli}
      options={CLIS.map((value) => ({ value, label: USE_NAMES[value] }))}
      class="sm:w-48"
    />
  </Field>
  <ModelField bind:value={draft.model} use={draft.cli} error={at('model')} />
  <Field label="More arguments" hint="One a line, passed as they are." error={at('args')}>
    <Textarea bind:value={draft.args} rows={2} spellcheck="false" class="font-mono text-xs" />
  </Field>
{:else}
  <Field
    label="Command"
    hint="Runs under sh in the workspace. It reads the prompt on standard input and answers on standard output."
    error={at('command')}
  >
    <Textarea
      bind:value={draft.command}
      placeholder="python3 {draft.kind === 'simulation' ? 'simulate' : 'agent'}.py"
      spellcheck="false"
      class="field-sizing-content max-h-96 min-h-20 font-mono text-xs"
    />
  </Field>
{/if}
