<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Pause from '@lucide/svelte/icons/pause';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Play from '@lucide/svelte/icons/play';
  import Trash from '@lucide/svelte/icons/trash';
  import { goto, invalidateAll } from '$app/navigation';
  import { api } from '$lib/client/api';
  import { hasRole } from '$lib/client/role';
  import { plural } from '$lib/domain/text';
  import type { Schedule, Timing } from '$lib/protocol/schedules';
  import { confirm } from '../ui/confirm.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Menu from '../ui/Menu.svelte';
  import Notice from '../ui/Notice.svelte';
  import StatusBadge from '../ui/StatusBadge.svelte';
  import Time from '../ui/Time.svelte';
  import { toastFailure } from '../ui/toast.svelte';
  import { formatFiring } from './recurrence';
  import ScheduleForm from './ScheduleForm.svelte';

  let { schedule }: { schedule: Schedule } = $props();
  const { id, name, paused, timeZone, refusal, lastFiredAt, lastExperimentId } = $derived(schedule);
  const experiments = $derived(`/labs/experiments?scheduleId=${id}`);
  let retiming = $state(false);

  async function change(patch: Partial<Timing> & { paused?: boolean }): Promise<void> {
    await api('PATCH /schedules/:id', { id, ...patch });
    await invalidateAll();
    retiming = false;
  }

  async function launch(): Promise<void> {
    const experiment = await toastFailure(api('POST /schedules/:id/launch', { id }));
    if (experiment) await goto(`/labs/experiments/${experiment.id}`);
  }

  async function remove(): Promise<void> {
    const sure = await confirm({
      title: `Delete the schedule “${name}”?`,
      description: 'It fires no more. The experiments that it launched stay.',
      action: 'Delete schedule',
      danger: true,
    });
    if (sure && (await toastFailure(api('DELETE /schedules/:id', { id })))) await invalidateAll();
  }
</script>

<li
  aria-label={name}
  class="grid grid-cols-2 items-start gap-x-6 gap-y-3 px-4 py-3.5 lg:grid-cols-[3fr_3fr_2fr_2fr_2rem]"
>
  <div class="min-w-0 max-lg:col-span-full max-lg:row-start-1 max-lg:pr-10">
    <h2 class="truncate font-medium">
      <a href={experiments} title={name} class="hover:underline">{name}</a>
    </h2>
    <p class="truncate text-xs leading-5 text-faint" title={schedule.agents.join(', ')}>
      {plural(schedule.total, 'run')}: {plural(schedule.tasks, 'task')} by {schedule.agents.join(', ')}
    </p>
    <p class="truncate text-xs leading-5 text-faint">Launches as {schedule.maker}</p>
  </div>
  <div class="min-w-0 max-lg:col-span-2 max-lg:row-start-2">
    <p>{schedule.description}</p>
    <p class="text-xs leading-5 wrap-anywhere text-faint"><code>{schedule.cron}</code> · {timeZone}</p>
  </div>
  <div class="max-lg:row-start-3">
    {#if paused}<StatusBadge status="paused" />{/if}
    {#each schedule.nextFirings as at, index (at)}
      <p class={[index > 0 && 'text-xs leading-5 text-faint']}>
        <span class="lg:sr-only">{index === 0 ? 'Next:' : 'Then:'}</span>
        <time datetime={at}>{formatFiring(at, timeZone)}</time>
      </p>
    {/each}
  </div>
  <div class="max-lg:row-start-3">
    {#if !lastFiredAt}
      <p class="text-faint">Not fired yet</p>
    {:else}
      {#if refusal}
        <StatusBadge status="errored" label="Refused" />
      {:else if lastExperimentId}
        <a href="/labs/experiments/{lastExperimentId}" class="link">Last experiment</a>
      {:else}
        <p class="text-muted">Launched, since deleted</p>
      {/if}
      <p class="text-xs leading-5 text-faint"><Time at={lastFiredAt} /></p>
    {/if}
  </div>
  <div class="justify-self-end max-lg:col-start-2 max-lg:row-start-1">
    {#if hasRole('member')}
      <Menu
        label="Actions for {name}"
        items={[
          { label: 'Launch now', icon: Play, onselect: launch },
          {
            label: paused ? 'Resume' : 'Pause',
            icon: paused ? Play : Pause,
            onselect: () => toastFailure(change({ paused: !paused })),
          },
          { label: 'Change the timing', icon: CalendarClock, onselect: () => (retiming = true) },
          { label: 'Edit the launch', icon: Pencil, href: `/labs/experiments/new?schedule=${id}` },
          { label: 'Its experiments', icon: FlaskConical, href: experiments },
          'separator',
          { label: 'Delete', icon: Trash, danger: true, onselect: remove },
        ]}
      />
    {/if}
  </div>
  {#if refusal}
    <div class="col-span-full">
      <Notice tone="warning" title="The last firing launched nothing">
        <ul class="max-h-40 overflow-y-auto text-muted">
          {#each refusal.issues.length > 0 ? refusal.issues : [refusal] as { message }, index (index)}
            <li>{message}</li>
          {/each}
        </ul>
      </Notice>
    </div>
  {/if}
</li>

<Dialog bind:open={retiming} title="When “{name}” launches">
  <ScheduleForm start={schedule} save={change} />
</Dialog>
