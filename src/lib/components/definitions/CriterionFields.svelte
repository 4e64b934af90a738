<script lang="ts">
  import type { Snippet } from 'svelte';
  import { EVIDENCE_KINDS } from '$lib/domain/checks';
  import ModelField from '../connections/ModelField.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import Select from '../ui/Select.svelte';
  import Textarea from '../ui/Textarea.svelte';
  import { CHECKS, FOLDS_CASE, startingText, type CheckKind, type CriterionDraft } from './criteria';

  let { draft = $bindable(), children }: { draft: CriterionDraft; children?: Snippet } = $props();

  const KINDS = Object.entries(CHECKS).map(([value, { name }]) => ({
    value: value as CheckKind,
    label: name,
  }));
  const EVIDENCE = { answer: 'The answer', trajectory: 'The trajectory', diff: 'Changed files' };
  const { label, example, hint } = $derived(CHECKS[draft.kind]);

  function setKind(kind: CheckKind): void {
    if (draft.text === startingText(draft.kind)) draft.text = startingText(kind);
    draft.kind = kind;
  }
</script>

<div class="flex min-w-0 flex-1 flex-col gap-3">
  <div class="grid gap-3 sm:grid-cols-2">
    <Field label="Name"><Input bind:value={draft.key} maxlength={200} autocomplete="off" /></Field>
    <Field label="Met when"><Select bind:value={() => draft.kind, setKind} options={KINDS} /></Field>
  </div>
  <Field {label} {hint}>
    <Textarea
      bind:value={draft.text}
      rows={1}
      placeholder={example}
      spellcheck={draft.kind === 'judge'}
      class={[
        'field-sizing-content max-h-80 min-h-8',
        draft.kind !== 'judge' && 'font-mono text-xs leading-[1.125rem]',
      ]}
    />
  </Field>
  {#if draft.kind === 'file'}
    <Field label="And contains" hint="Leave it empty if any content will do.">
      <Input bind:value={draft.fileContains} class="font-mono text-xs" />
    </Field>
  {:else if draft.kind === 'number'}
    <Field label="Tolerance" class="w-40">
      <Input type="number" min="0" step="any" placeholder="0" bind:value={draft.tolerance} />
    </Field>
  {:else if draft.kind === 'judge'}
    <ModelField bind:value={draft.model} use="judge" />
    <div role="group" aria-label="The judge sees" class="flex flex-wrap gap-x-4 gap-y-2">
      <span class="font-medium">The judge sees</span>
      {#each EVIDENCE_KINDS as kind (kind)}
        <Checkbox
          checked={draft.evidence.includes(kind)}
          onchange={(on) =>
            (draft.evidence = EVIDENCE_KINDS.filter((one) =>
              one === kind ? on : draft.evidence.includes(one),
            ))}
        >
          {EVIDENCE[kind]}
        </Checkbox>
      {/each}
    </div>
  {/if}
  {#if FOLDS_CASE.includes(draft.kind)}
    <Checkbox bind:checked={draft.ignoreCase} class="self-start">Ignore letter case</Checkbox>
  {/if}
  {@render children?.()}
</div>
