<script lang="ts">
  import { invalidateAll } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { plural } from '$lib/domain/text';
  import type { Invitation, NewInvitation } from '$lib/protocol/access';
  import Card from '../ui/Card.svelte';
  import { toastFailure } from '../ui/toast.svelte';
  import GrantTable from './GrantTable.svelte';
  import InviteCard from './InviteCard.svelte';

  let { invitations }: { invitations: Invitation[] } = $props();
  let made = $state<NewInvitation>();

  function timeLeft(expiresAt: string): string {
    const hours = Math.ceil((Date.parse(expiresAt) - Date.now()) / 3_600_000);
    return hours > 36 ? plural(Math.round(hours / 24), 'day') : plural(hours, 'hour');
  }

  async function revoke({ id }: Invitation): Promise<void> {
    const revoked = await toastFailure(api('DELETE /invitations/:id', { id }));
    if (revoked && made?.id === id) made = undefined;
    await invalidateAll();
  }
</script>

<InviteCard bind:made />

{#if invitations.length > 0}
  <Card title="Open invitations" flush>
    <GrantTable
      grants={invitations}
      heads={{ name: 'For', maker: 'Made by', time: 'Expires in' }}
      describe={({ note, invitedBy }) => ({
        name: note,
        maker: invitedBy,
        revokeLabel: `Revoke invitation ${note}`,
      })}
      {revoke}
    >
      {#snippet time({ expiresAt })}{timeLeft(expiresAt)}{/snippet}
    </GrantTable>
  </Card>
{/if}
