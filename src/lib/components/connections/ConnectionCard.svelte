<script lang="ts">
  import { USE_NAMES } from '$lib/domain/catalog';
  import { CONNECTION_NAMES, SERVICE } from '$lib/domain/connections';
  import type { Connection } from '$lib/protocol/connections';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import StatusBadge from '../ui/StatusBadge.svelte';
  import Time from '../ui/Time.svelte';

  interface Props {
    connection: Connection;
    testing: boolean;
    /** Only an admin has them. */
    acts?: Record<'test' | 'edit' | 'remove', (connection: Connection) => unknown>;
  }

  let { connection, testing, acts }: Props = $props();
  const { key, provider, baseUrl, hasApiKey, enabled, prices, models, lastTest } = $derived(connection);
</script>

<Card title={key} description="{CONNECTION_NAMES[provider]} · {baseUrl}">
  {#snippet actions()}
    {#if acts}
      <Button size="sm" busy={testing} onclick={() => acts.test(connection)}>Test</Button>
      <Button size="sm" onclick={() => acts.edit(connection)}>Edit</Button>
      <Button size="sm" variant="ghost" onclick={() => acts.remove(connection)}>Remove</Button>
    {/if}
  {/snippet}
  <dl class="grid grid-cols-[6rem_minmax(0,1fr)] gap-x-4 gap-y-2 wrap-anywhere [&>dt]:text-faint">
    <dt>Last test</dt>
    <dd aria-live="polite">
      {#if lastTest}
        <StatusBadge
          status={lastTest.ok ? 'passed' : 'errored'}
          label={lastTest.ok ? 'Connected' : 'Not connected'}
        />
        <span class="ml-1 text-muted">{lastTest.message}</span>
        <span aria-live="off" class="ml-1 text-xs text-faint"><Time at={lastTest.at} /></span>
      {:else}<span class="text-muted">Not tested yet</span>{/if}
    </dd>
    <dt>API key</dt>
    <dd class="text-muted">{hasApiKey ? 'Stored' : 'None'}</dd>
    {#if provider === SERVICE}
      <dt>Workflows</dt>
      <dd class="flex flex-wrap gap-1.5 text-muted">
        {#each models as name, index (index)}<Badge>{name}</Badge>{:else}None listed{/each}
      </dd>
    {:else}
      <dt>Enabled for</dt>
      <dd class="flex flex-wrap gap-1.5 text-muted">
        {#each enabled as use (use)}<Badge>{USE_NAMES[use]}</Badge>{:else}Nothing{/each}
      </dd>
    {/if}
    {#if prices.length > 0}
      <dt>Own prices</dt>
      <dd class="text-muted tabular-nums">
        {#each prices as { model, input, output } (model)}
          <p><span class="font-mono text-xs text-ink">{model}</span> ${input} in, ${output} out</p>
        {/each}
      </dd>
    {/if}
  </dl>
</Card>
