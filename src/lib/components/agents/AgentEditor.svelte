<script lang="ts">
  import { FAMILIES, familyOf } from '$lib/domain/catalog';
  import ServiceField from '../connections/ServiceField.svelte';
  import AssetMounts from '../definitions/AssetMounts.svelte';
  import FilesEditor from '../definitions/FilesEditor.svelte';
  import KeyInput from '../definitions/KeyInput.svelte';
  import Card from '../ui/Card.svelte';
  import { errorAt } from '../ui/errors';
  import Field from '../ui/Field.svelte';

  import Input from '../ui/Input.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import AgentSettings from './AgentSettings.svelte';
  import ChainLinks from './ChainLinks.svelte';
  import { KIND_NAMES, type AgentDraft, type ErrorAt } from './draft';
  import Environment from './Environment.svelte';

  let { draft: given, error }: { draft: AgentDraft; error: unknown } = $props();
  let draft = $derived(given);
  const at: ErrorAt = (field) => errorAt(error, `content.${field}`);
  const isChain = $derived(draft.kind === 'chain');
  const kinds = $derived(
    FAMILIES[familyOf(draft.kind)].flatMap((value) =>
      value === 'own' ? [] : { value, label: KIND_NAMES[value] },
    ),
  );
</script>

<Card
  title="What runs"
  description={isChain
    ? 'The links run in turn in one workspace, and the last one’s answer is judged.'
    : undefined}
>
  {#snippet actions()}
    {#if kinds.length > 1}<Segmented label="Kind" bind:value={draft.kind} options={kinds} />{/if}
  {/snippet}
  <div class="flex flex-col gap-4">
    {#if isChain}
      <ChainLinks bind:links={draft.links} {at} />
    {:else if draft.kind === 'service'}
      <ServiceField bind:value={draft.service} error={at('service')} />
    {:else}
      <AgentSettings bind:draft {at} />
    {/if}
    {#if draft.kind === 'simulation'}
      <div class="grid gap-4 sm:grid-cols-2">
        <Field label="Seed" hint="Each run’s own seed follows from it, in CROSSRUN_SEED." error={at('seed')}>
          <Input type="number" min={0} bind:value={draft.seed} />
        </Field>
        <Field label="Predicts" hint="The agent that it stands for in a prediction." error={at('predicts')}>
          <KeyInput bind:value={draft.predicts} kind="subject" placeholder="Optional" />
        </Field>
      </div>
    {/if}
  </div>
</Card>

{#if draft.kind === 'simulation'}
  <AssetMounts
    bind:mounts={draft.inputs}
    title="Inputs"
    description="Assets, each sealed when it is first saved here. If its files change, the simulation is stale."
    errorOf={(index) => at(`inputs.${index}`)}
  />
{/if}

{#if draft.kind !== 'service'}
  <Card title="Files" description="Placed in the workspace of each trial, after the task’s.">
    <FilesEditor bind:files={draft.files} error={at('files')} />
  </Card>

  <Card
    title="Environment"
    description="Variables for {isChain
      ? 'all its links'
      : 'the commands that it runs'}. Every member can read these."
  >
    <Environment bind:draft {at} />
  </Card>
{/if}
