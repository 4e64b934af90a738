<script lang="ts">
  import { hasRole } from '$lib/client/role';
  import Facts from '$lib/components/revisions/Facts.svelte';
  import PolicyForm from '$lib/components/revisions/PolicyForm.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import { describeRules } from '$lib/domain/policy';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  const { rules, version, changedBy, changedAt } = $derived(data.policy);
</script>

<Card
  title="Policy"
  description="What this project may launch. It applies to every start, schedule, retry and child run from now on, an admin’s too."
>
  {#if hasRole('admin')}
    {#key version}<PolicyForm {rules} />{/key}
  {:else}
    <Facts facts={describeRules(rules)} />
  {/if}
  <p class="mt-4 text-xs text-faint">
    {#if changedAt}Version {version}, set by {changedBy} <Time at={changedAt} />.
    {:else}No policy is set, so everything is allowed.{/if}
    {#if !hasRole('admin')}Only an admin can change it.{/if}
  </p>
</Card>
