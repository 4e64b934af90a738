<script lang="ts">
  import { page } from '$app/state';
  import { untrack } from 'svelte';
  import { api } from '$lib/client/api';
  import { roleCovers, type Role } from '$lib/domain/roles';
  import type { Me, NewToken } from '$lib/protocol/access';
  import CodeBlock from '../ui/CodeBlock.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import Select from '../ui/Select.svelte';
  import IssueCard from './IssueCard.svelte';
  import { ROLE_OPTIONS } from './roles';

  let { me, made = $bindable() }: { me: Me; made?: NewToken } = $props();
  let name = $state('');
  let role = $state<Role>(untrack(() => (me.role === 'viewer' ? 'viewer' : 'member')));
  const options = $derived(ROLE_OPTIONS.filter(({ value }) => roleCovers(me.role, value)));

  async function create(): Promise<NewToken> {
    const created = await api('POST /tokens', { name, role });
    name = '';
    return created;
  }
</script>

<IssueCard
  title="New token"
  description="A token lets the CLI or a script act as you, in {me.project.name} only."
  action="Make token"
  {create}
  bind:made
  handover={{ title: 'Copy your new token', description: 'It is shown only this once.' }}
>
  {#snippet children(errorAt)}
    <div class="grid gap-4 sm:grid-cols-2">
      <Field label="Name" error={errorAt('name')}>
        <Input placeholder="What will use it, such as CI" autocomplete="off" required bind:value={name} />
      </Field>
      <Field label="Role" error={errorAt('role')}><Select {options} bind:value={role} /></Field>
    </div>
  {/snippet}
  {#snippet shown({ token })}
    <CodeBlock label="Token" code={token} />
    <CodeBlock
      label="To use it with the CLI"
      code={`export CROSSRUN_URL=${page.url.origin}\nexport CROSSRUN_TOKEN=${token}`}
    />
  {/snippet}
</IssueCard>
