<!-- Tokens or invitations: each grants a role until it is revoked. -->
<script lang="ts" generics="Grant extends { id: string; role: string }">
  import type { Snippet } from 'svelte';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';

  interface Props {
    grants: Grant[];
    heads: { name: string; maker: string; time: string };
    describe: (grant: Grant) => { name: string; maker: string; revokeLabel: string };
    time: Snippet<[Grant]>;
    revoke: (grant: Grant) => unknown;
  }

  let { grants, heads, describe, time, revoke }: Props = $props();
</script>

<table class="data-table">
  <thead>
    <tr>
      <th>{heads.name}</th>
      <th>Role</th>
      <th class="max-sm:hidden">{heads.maker}</th>
      <th class="max-sm:hidden">{heads.time}</th>
      <th><span class="sr-only">Actions</span></th>
    </tr>
  </thead>
  <tbody>
    {#each grants as grant (grant.id)}
      {const { name, maker, revokeLabel } = $derived(describe(grant))}
      <tr>
        <td class={['max-w-40 truncate sm:max-w-64', name ? 'font-medium' : 'text-faint']} title={name}>
          {name || 'Not noted'}
        </td>
        <td><Badge class="capitalize">{grant.role}</Badge></td>
        <td class="max-w-40 truncate text-muted max-sm:hidden">{maker}</td>
        <td class="text-muted max-sm:hidden">{@render time(grant)}</td>
        <td class="text-right">
          <Button size="sm" variant="ghost" aria-label={revokeLabel} onclick={() => revoke(grant)}>
            Revoke
          </Button>
        </td>
      </tr>
    {/each}
  </tbody>
</table>
