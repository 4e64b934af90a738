<script lang="ts">
  import { page } from '$app/state';
  import { api } from '$lib/client/api';
  import type { Role } from '$lib/domain/roles';
  import { plural } from '$lib/domain/text';
  import type { NewInvitation } from '$lib/protocol/access';
  import CodeBlock from '../ui/CodeBlock.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import Select from '../ui/Select.svelte';
  import IssueCard from './IssueCard.svelte';
  import { ROLE_OPTIONS } from './roles';

  const DAYS = [1, 7, 30].map((value) => ({ value, label: plural(value, 'day') }));

  let { made = $bindable() }: { made?: NewInvitation } = $props();
  let note = $state('');
  let role = $state<Role>('member');
  let days = $state(7);

  async function create(): Promise<NewInvitation> {
    const created = await api('POST /invitations', { note, role, days });
    note = '';
    return created;
  }
</script>

<IssueCard
  title="Invite someone"
  description="Whoever opens the link can join, with a new account or their own."
  action="Make invitation link"
  {create}
  bind:made
  handover={{ title: 'Send this link', description: 'It lets one person in, and is shown only this once.' }}
>
  {#snippet children(errorAt)}
    <div class="grid gap-4 sm:grid-cols-[3fr_4fr_2fr]">
      <Field label="For" error={errorAt('note')}>
        <Input placeholder="A name, to remember it by" autocomplete="off" bind:value={note} />
      </Field>
      <Field label="Role"><Select options={ROLE_OPTIONS} bind:value={role} /></Field>
      <Field label="Works for"><Select options={DAYS} bind:value={days} /></Field>
    </div>
  {/snippet}
  {#snippet shown({ url })}
    <!-- The server may not know the address at which people reach it. -->
    <CodeBlock label="Invitation link" code={page.url.origin + new URL(url).pathname} />
  {/snippet}
</IssueCard>
