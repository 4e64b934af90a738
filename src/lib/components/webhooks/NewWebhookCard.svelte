<script lang="ts">
  import { api } from '$lib/client/api';
  import type { NewWebhook } from '$lib/protocol/webhooks';
  import IssueCard from '../access/IssueCard.svelte';
  import CodeBlock from '../ui/CodeBlock.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';

  let name = $state('');
  let url = $state('');

  async function create(): Promise<NewWebhook> {
    const created = await api('POST /webhooks', { name: name.trim() || undefined, url });
    name = url = '';
    return created;
  }
</script>

<IssueCard
  title="New webhook"
  description="When an experiment completes, its results are posted there: to a Slack incoming webhook, or to your own service."
  action="Add webhook"
  {create}
  handover={{
    title: 'Copy the signing key',
    description: 'It is shown only this once. Your own service checks signatures with it; Slack needs none.',
  }}
>
  {#snippet children(errorAt)}
    <div class="grid gap-4 sm:grid-cols-[2fr_1fr]">
      <Field label="Address" hint="Stored encrypted. Only its host is shown again." error={errorAt('url')}>
        <Input
          inputmode="url"
          placeholder="https://hooks.slack.com/services/…"
          autocomplete="off"
          spellcheck={false}
          required
          bind:value={url}
        />
      </Field>
      <Field label="Name" error={errorAt('name')}>
        <Input placeholder="Such as #evals" autocomplete="off" bind:value={name} />
      </Field>
    </div>
  {/snippet}
  {#snippet shown({ name, signingKey })}
    <CodeBlock label="Signing key of {name}" code={signingKey} />
  {/snippet}
</IssueCard>
