<!-- Says when the page is not of the latest revision, or that one is saved. Otherwise it shows nothing. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { goto } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { hasRole } from '$lib/client/role';
  import { getExperiment } from '../experiments/context';
  import Button from '../ui/Button.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';
  import Notice from '../ui/Notice.svelte';
  import { experimentHref } from './address';

  const live = getExperiment();
  const { id, revision, currentRevision, latestRevision, saved } = $derived(live.current);
  const isPast = $derived(revision < currentRevision);
  /** The saved revision that this page offers to start. */
  const next = $derived(isPast ? undefined : saved ? revision : latestRevision > revision && latestRevision);
  const title = $derived.by(() => {
    if (isPast)
      return `This is revision ${revision}${saved ? ', which was never started' : ', an earlier one'}`;
    return latestRevision === 1 ? 'Saved, and not started' : `Revision ${next} is saved, and not started`;
  });
  let busy = $state(false);
  let error = $state<unknown>();

  async function start(number: number): Promise<void> {
    busy = true;
    error = await api('POST /experiments/:id/start', { id, revision: number }).then(
      () => goto(`/labs/experiments/${id}`, { invalidateAll: true }),
      (thrown: unknown) => thrown,
    );
    busy = false;
  }
</script>

{#if isPast || next}
  <Notice>
    <div class="flex flex-wrap items-center gap-2">
      <div class="mr-auto">
        <p class="font-medium">{title}</p>
        <p class="text-muted">
          {#if isPast}It stays as it was, and runs nothing any more.
          {:else if saved}Starting checks it again, under today’s policy.
          {:else}This page shows revision {revision} until it starts.{/if}
        </p>
      </div>
      {#if next}
        {#if next !== revision}
          <Button size="sm" href={experimentHref({ id, revision: next, currentRevision }, '/revisions')}>
            See what changed
          </Button>
        {/if}
        {#if hasRole('member')}
          <Button size="sm" variant="primary" icon={Play} {busy} onclick={() => next && start(next)}>
            {latestRevision === 1 ? 'Start' : `Start revision ${next}`}
          </Button>
        {/if}
      {:else}
        <Button size="sm" href="/labs/experiments/{id}">Open revision {currentRevision}</Button>
      {/if}
    </div>
  </Notice>
  <ErrorNotice {error} />
{/if}
