<script lang="ts">
  import { DEFAULT_MAX_STEPS, TOOLS } from '$lib/domain/catalog';
  import ModelField from '../connections/ModelField.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import Textarea from '../ui/Textarea.svelte';
  import type { AgentDraft, ErrorAt } from './draft';

  let { draft = $bindable(), at }: { draft: AgentDraft; at: ErrorAt } = $props();
</script>

<ModelField bind:value={draft.model} use="model" error={at('model')} />
<Field label="System prompt" error={at('system')}>
  <Textarea bind:value={draft.system} class="field-sizing-content max-h-96 min-h-20" />
</Field>
<fieldset>
  <legend class="mb-2 font-medium">Tools</legend>
  <div class="flex flex-wrap gap-x-5 gap-y-2">
    {#each TOOLS as tool (tool)}
      <Checkbox
        checked={draft.tools.includes(tool)}
        onchange={(on) =>
          (draft.tools = TOOLS.filter((one) => (one === tool ? on : draft.tools.includes(one))))}
      >
        {tool}
      </Checkbox>
    {/each}
  </div>
  <p class="mt-2 text-xs text-faint">
    They run in the trial’s machine. Without any, the model answers in one turn.
  </p>
</fieldset>
<div class="grid gap-4 sm:grid-cols-3">
  <Field label="Temperature" error={at('temperature')}>
    <Input type="number" step="any" bind:value={draft.temperature} placeholder="The model’s own" />
  </Field>
  <Field label="Output tokens a turn" error={at('maxOutputTokens')}>
    <Input type="number" bind:value={draft.maxOutputTokens} placeholder="The model’s own" />
  </Field>
  {#if draft.tools.length > 0}
    <Field label="Step limit" error={at('maxSteps')}>
      <Input type="number" bind:value={draft.maxSteps} placeholder={String(DEFAULT_MAX_STEPS)} />
    </Field>
  {/if}
</div>
