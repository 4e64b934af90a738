<script lang="ts">
  import { describePins } from '$lib/domain/revisions';
  import type { Revision } from '$lib/protocol/revisions';
  import Card from '../ui/Card.svelte';
  import Changes from './Changes.svelte';
  import Decision from './Decision.svelte';
  import Facts from './Facts.svelte';

  let { revision, latest }: { revision: Revision; latest: number } = $props();
  const { saved, today } = $derived(revision.policy);
</script>

<Changes {revision} {latest} />

<Card title={latest > 1 ? `What revision ${revision.number} pins` : 'What it pins'}>
  <Facts facts={describePins(revision)} />
</Card>

{#if today.policy.version > 0}
  <Card
    title="Policy"
    description="The saved decision is history. A start, a retry and a child run follow today’s."
  >
    {#snippet actions()}<a class="link" href="/settings/policy">See the policy</a>{/snippet}
    <div class="grid gap-6 md:grid-cols-2">
      <Decision title="When it was saved" decision={saved} />
      <Decision title="Today" decision={today} />
    </div>
  </Card>
{/if}
