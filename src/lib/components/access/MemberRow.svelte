<script lang="ts">
  import { invalidateAll } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { ROLES, type Role } from '$lib/domain/roles';
  import type { Me, Member } from '$lib/protocol/access';
  import Avatar from '../ui/Avatar.svelte';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import { confirm } from '../ui/confirm.svelte';
  import Select from '../ui/Select.svelte';
  import { toast, toastFailure } from '../ui/toast.svelte';

  const OPTIONS = ROLES.map((value) => ({ value, label: value.charAt(0).toUpperCase() + value.slice(1) }));

  let { member, me }: { member: Member; me: Me } = $props();
  let role = $derived(member.role);
  const isMe = $derived(member.id === me.user.id);

  async function setRole(wanted: Role): Promise<void> {
    const agreed =
      !isMe ||
      (await confirm({
        title: 'Stop being an admin?',
        description: 'Only another admin can undo it.',
        action: 'Change my role',
      }));
    if (agreed && (await toastFailure(api('PATCH /members/:id', { id: member.id, role: wanted })))) {
      toast.success(`${member.name} now has the ${wanted} role.`);
      await invalidateAll();
    }
    role = member.role;
  }

  async function remove(): Promise<void> {
    const agreed = await confirm({
      title: `Remove ${member.name} from ${me.project.name}?`,
      description: 'Their open pages, tokens and invitations stop working at once. What they made stays.',
      action: 'Remove member',
      danger: true,
    });
    if (!agreed || !(await toastFailure(api('DELETE /members/:id', { id: member.id })))) return;
    if (isMe) location.assign('/');
    else await invalidateAll();
  }
</script>

<tr>
  <td class="w-full max-w-0 py-2">
    <div class="flex items-center gap-2.5">
      <span class="flex max-sm:hidden"><Avatar name={member.name} /></span>
      <div class="min-w-0">
        <p class="truncate font-medium">
          {member.name}
          {#if isMe}<span class="font-normal text-faint">(you)</span>{/if}
        </p>
        <p class="truncate text-xs text-faint">{member.email}</p>
      </div>
    </div>
  </td>
  {#if me.role === 'admin'}
    <td class="max-sm:pl-0">
      <Select
        class="w-28"
        aria-label="Role of {member.name}"
        options={OPTIONS}
        bind:value={role}
        onchange={setRole}
      />
    </td>
    <td class="max-sm:pl-0">
      <Button size="sm" variant="ghost" aria-label="Remove {member.name}" onclick={remove}>Remove</Button>
    </td>
  {:else}
    <td><Badge class="capitalize">{role}</Badge></td>
  {/if}
</tr>
