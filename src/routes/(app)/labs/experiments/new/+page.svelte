<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Lock from '@lucide/svelte/icons/lock';
  import { hasRole } from '$lib/client/role';
  import Builder from '$lib/components/experiments/Builder.svelte';
  import GetStarted from '$lib/components/experiments/GetStarted.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import EmptyState from '$lib/components/ui/EmptyState.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  const missing = $derived((['tasks', 'agents'] as const).filter((kind) => data.saved[kind].total === 0));
</script>

<div class="page">
  {#if data.scheduleId}
    <PageHeader title="Edit a scheduled launch" crumbs={[{ label: 'Schedules', href: '/labs/schedules' }]} />
  {:else if data.editId && data.start}
    <PageHeader
      title="Edit “{data.start.name}”"
      description="This makes its next revision, with the latest versions of its tasks and agents. Earlier revisions keep their runs."
      crumbs={[
        { label: 'Experiments', href: '/labs/experiments' },
        { label: data.start.name, href: `/labs/experiments/${data.editId}` },
      ]}
    />
  {:else}
    <PageHeader
      title="New experiment"
      description={data.start &&
        `A clone of “${data.start.name}”, with the latest versions of its tasks and agents.`}
      crumbs={[{ label: 'Experiments', href: '/labs/experiments' }]}
    />
  {/if}
  {#if !hasRole('member')}
    <div class="card">
      <EmptyState
        icon={Lock}
        title="Viewers can’t launch experiments"
        description="Ask an admin of this project to make you a member."
      />
    </div>
  {:else if missing.length > 0}
    <div class="card">
      <EmptyState
        icon={FlaskConical}
        title="No saved {missing.join(' or ')} yet"
        description="The builder picks from the tasks and agents saved in this project."
      >
        {#if missing.includes('tasks')}<Button href="/labs/cases">Add tasks</Button>{/if}
        {#if missing.includes('agents')}<Button href="/labs/agents">Add an agent</Button>{/if}
      </EmptyState>
    </div>
    <GetStarted
      title="Or try the example"
      description="It needs no keys, and saves some tasks and agents to start with."
    />
  {:else}
    {#key [data.scheduleId, data.from, data.editId, data.revision].join()}
      <Builder
        saved={data.saved}
        tags={data.tags}
        start={data.start}
        scheduleId={data.scheduleId}
        editId={data.editId}
      />
    {/key}
  {/if}
</div>
