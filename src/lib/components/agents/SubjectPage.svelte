<script lang="ts">
  import { invalidateAll } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { hasRole } from '$lib/client/role';
  import { FAMILIES } from '$lib/domain/catalog';
  import DefinitionPage from '../definitions/DefinitionPage.svelte';
  import OwnAgentStatus from '../own-agents/OwnAgentStatus.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Notice from '../ui/Notice.svelte';
  import { toastFailure } from '../ui/toast.svelte';
  import AgentEditor from './AgentEditor.svelte';
  import { toContent, toDraft } from './draft';
  import type { SubjectData } from './load';
  import Parts from './Parts.svelte';

  let { data }: { data: SubjectData } = $props();
  const { family, definition, parts } = $derived(data);
  const isChain = $derived(definition?.content.chain !== undefined);
  const isLatest = $derived(definition?.version === definition?.latestVersion);
  const changed = $derived(
    [...new Set(parts.flatMap(({ key, changed }) => (changed ? key : [])))].join(', '),
  );

  async function update(id: string): Promise<void> {
    if (await toastFailure(api('POST /agents/:id/parts/update', { id }))) await invalidateAll();
  }
</script>

<DefinitionPage
  kind="subject"
  shelf={family}
  {data}
  toDraft={(content) => toDraft(content, FAMILIES[family][0])}
  {toContent}
>
  {#snippet notices(id)}
    {#if changed && isLatest}
      <Notice
        tone={isChain ? undefined : 'warning'}
        title={isChain ? `Newer links: ${changed}` : 'This simulation is stale'}
      >
        <p>
          {#if !isChain}
            The files of {changed} have changed since they were sealed. Launches are refused until it is resealed.
          {:else if definition?.content.secrets.length}
            The chain holds a secret, so launches are refused until it is updated and an admin has allowed it
            again.
          {:else}
            The next launch takes them, and saves the chain’s next version.
          {/if}
        </p>
        {#if hasRole('member')}
          <Button size="sm" class="mt-2" onclick={() => update(id)}>
            {isChain ? 'Update the chain' : 'Reseal as a new version'}
          </Button>
        {/if}
      </Notice>
    {/if}
  {/snippet}
  {#snippet editor(draft, error)}
    {#if draft.kind === 'own'}
      <Card title="What runs">
        <p class="text-muted">
          This agent runs on a member’s computer, under <code>crossrun dev</code>. Editing its file there
          makes the next version.
        </p>
      </Card>
    {:else}
      <AgentEditor {draft} {error} />
    {/if}
  {/snippet}
  {#if definition?.content.own}
    <Card title="Owner"><OwnAgentStatus agent={definition.key} detailed /></Card>
  {/if}
  {#snippet aside()}
    {#if definition && !definition.content.own}
      {const { service } = $derived(definition.content)}
      <Card title="Owner">
        <p class="text-muted">
          {#if service}
            The service <strong class="font-medium text-ink">{service.connection}</strong> runs it, and
            decides how each run ends. It must serve version {service.version} of {service.workflow}.
          {:else}
            Crossrun’s workers run it, on each experiment’s machine.
          {/if}
        </p>
      </Card>
    {/if}
    {#if parts.length > 0}<Parts {parts} {isChain} />{/if}
  {/snippet}
</DefinitionPage>
