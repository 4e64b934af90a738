<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import ShieldX from '@lucide/svelte/icons/shield-x';
  import { describeRules } from '$lib/domain/policy';
  import type { PolicyDecision } from '$lib/protocol/policy';
  import Facts from './Facts.svelte';

  let { title, decision }: { title: string; decision: PolicyDecision | null } = $props();
</script>

<section aria-label={title} class="flex min-w-0 flex-col gap-2">
  <h3 class="text-xs text-faint">
    {title}{decision?.policy.version ? `, under policy version ${decision.policy.version}` : ''}
  </h3>
  {#if decision?.violations.length}
    <p class="flex items-center gap-1.5 font-medium text-danger"><ShieldX size={15} />Not allowed</p>
    <ul class="flex flex-col gap-1 wrap-anywhere">
      {#each decision.violations as { message }, index (index)}<li>{message}</li>{/each}
    </ul>
  {:else}
    <p class="flex items-center gap-1.5 font-medium"><ShieldCheck size={15} class="text-passed" />Allowed</p>
  {/if}
  {#if decision?.policy.version}<Facts facts={describeRules(decision.policy.rules)} />
  {:else}<p class="text-muted">No policy was set.</p>{/if}
</section>
