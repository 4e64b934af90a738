<script lang="ts">
  import FilesEditor from '../definitions/FilesEditor.svelte';
  import KeyInput from '../definitions/KeyInput.svelte';
  import RowList from '../definitions/RowList.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import Select from '../ui/Select.svelte';
  import Textarea from '../ui/Textarea.svelte';
  import AgentSettings from './AgentSettings.svelte';
  import { blankLink, KIND_NAMES, LINKABLE, type ErrorAt, type LinkDraft } from './draft';
  import Environment from './Environment.svelte';

  const SOURCES = [
    { value: 'saved', label: 'A saved agent' },
    ...LINKABLE.map((value) => ({ value, label: KIND_NAMES[value] })),
  ];

  let { links = $bindable(), at }: { links: LinkDraft[]; at: ErrorAt } = $props();

  function choose(link: LinkDraft, source: string): void {
    link.isSaved = source === 'saved';
    link.agent.kind = LINKABLE.find((kind) => kind === source) ?? link.agent.kind;
  }
</script>

<RowList bind:rows={links} noun="link" blank={blankLink} boxed ordered>
  {#snippet row(link, index)}
    {const inLink: ErrorAt = (field) => at(`chain.${index}.${field}`)}
    {const hasMore = $derived(
      link.agent.files.length + link.agent.env.length + link.agent.secrets.length > 0,
    )}
    <div role="group" aria-label="Link {index + 1}" class="flex min-w-0 flex-1 flex-col gap-3">
      <div class="grid gap-3 sm:grid-cols-2">
        <Field label="Link {index + 1}">
          <Select
            value={link.isSaved ? 'saved' : link.agent.kind}
            options={SOURCES}
            onchange={(source) => choose(link, source)}
          />
        </Field>
        {#if link.isSaved}
          <Field label="Agent" error={at(`chain.${index}`)}>
            <KeyInput bind:value={link.key} kind="subject" variants={[...LINKABLE]} placeholder="Its key" />
          </Field>
        {:else}
          <Field label="Name" error={inLink('key')}><Input bind:value={link.key} autocomplete="off" /></Field>
        {/if}
      </div>
      {#if !link.isSaved}<AgentSettings bind:draft={link.agent} at={inLink} />{/if}
      <Field label="Prompt" error={inLink('prompt')}>
        <Textarea
          bind:value={link.prompt}
          rows={1}
          placeholder={index === 0
            ? 'The task’s prompt, or a text with {{prompt}}'
            : 'The answer before, or a text with {{answer}} and {{prompt}}'}
          class="field-sizing-content max-h-96"
        />
      </Field>
      {#if !link.isSaved}
        <details {@attach (details) => void (details.open ||= hasMore)}>
          <summary class="text-muted">Files, variables and secrets</summary>
          <div class="mt-3 flex flex-col gap-4">
            <FilesEditor bind:files={link.agent.files} error={inLink('files')} />
            <Environment bind:draft={link.agent} at={inLink} />
          </div>
        </details>
      {/if}
    </div>
  {/snippet}
</RowList>
