<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import Download from '@lucide/svelte/icons/download';
  import Play from '@lucide/svelte/icons/play';
  import { goto } from '$app/navigation';
  import { tick, untrack } from 'svelte';
  import { api } from '$lib/client/api';
  import { saveAs } from '$lib/client/save-as';
  import { plural } from '$lib/domain/text';
  import type { DefinitionSummary, TagCount } from '$lib/protocol/definitions';
  import type { SavedLaunch } from '$lib/protocol/launch';
  import type { List } from '$lib/protocol/operation';
  import { experimentHref } from '../revisions/address';
  import ScheduleDialog from '../schedules/ScheduleDialog.svelte';
  import Button from '../ui/Button.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';
  import Field from '../ui/Field.svelte';
  import Input from '../ui/Input.svelte';
  import { toast } from '../ui/toast.svelte';
  import DefinitionPicker from './DefinitionPicker.svelte';
  import { LaunchDraft } from './launch-draft.svelte';
  import LaunchEstimate from './LaunchEstimate.svelte';
  import MethodCard from './MethodCard.svelte';

  interface Props {
    saved: Record<'tasks' | 'agents' | 'rubrics' | 'machines', List<DefinitionSummary>>;
    tags: TagCount[];
    /** A launch to start from. */
    start?: SavedLaunch;
    /** Given, it edits this schedule's launch instead of launching. */
    scheduleId?: string;
    /** Given, it makes this experiment's next revision. */
    editId?: string;
  }

  let { saved, tags, start, scheduleId, editId }: Props = $props();

  const draft = new LaunchDraft(untrack(() => start));
  const ticking = $state({ tasks: false, agents: false });
  const repeats = $derived(Math.max(0, Math.trunc(draft.repeats) || 0));
  const runsEach = $derived(draft.tasks.size * repeats);

  let element: HTMLFormElement;
  let sending = $state(false);
  let scheduling = $state(false);
  const busy = $derived(sending || ticking.tasks || ticking.agents);

  async function showRefusal(error: unknown, sent = draft.document): Promise<void> {
    draft.refuse(error, sent);
    await tick();
    element.querySelector('[role=alert]')?.scrollIntoView({ block: 'center' });
  }

  /** Answers the page to go to. */
  async function send(starts: boolean): Promise<string> {
    const { document, keyed, question } = draft;
    if (scheduleId) {
      await api('PATCH /schedules/:id', { id: scheduleId, document });
      return '/labs/schedules';
    }
    if (!editId)
      return experimentHref(
        await (starts ? api('POST /experiments', keyed) : api('POST /experiments/save', { document: keyed })),
      );
    const { created, experiment } = await api('POST /experiments/:id/revisions', {
      id: editId,
      document: { ...document, question },
      start: starts,
    });
    if (!created)
      toast.success(`It pins the same as revision ${experiment.revision}, so no revision was added.`);
    return experimentHref(experiment);
  }

  async function submit(event: Event, starts = true): Promise<void> {
    event.preventDefault();
    if (busy) return;
    const { document } = draft;
    sending = true;
    try {
      await goto(await send(starts));
    } catch (error) {
      await showRefusal(error, document);
    }
    sending = false;
  }

  async function download(): Promise<void> {
    const { yamlFileOf } = await import('$lib/domain/launch-yaml');
    const { name, text } = yamlFileOf(draft.document);
    const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
    saveAs(href, name);
    URL.revokeObjectURL(href);
  }
</script>

<form bind:this={element} novalidate class="flex flex-col gap-4" onsubmit={submit}>
  <ErrorNotice error={draft.unplaced} />

  <div class="grid gap-4 md:grid-cols-[2fr_3fr]">
    <Field label="Name" error={draft.errorOf('name')}>
      <Input bind:value={draft.name} placeholder="Untitled experiment" />
    </Field>
    <Field label="Question" error={draft.errorOf('question')}>
      <Input bind:value={draft.question} placeholder="What should this experiment answer?" />
    </Field>
  </div>

  <div class="grid items-start gap-4 md:grid-cols-2">
    <DefinitionPicker
      title="Tasks"
      kind="tasks"
      first={saved.tasks}
      {tags}
      chosen={draft.tasks}
      bind:ticking={ticking.tasks}
      issues={draft.issuesOf('tasks')}
    />
    <DefinitionPicker
      title="Agents"
      kind="agents"
      first={saved.agents}
      chosen={draft.agents}
      bind:ticking={ticking.agents}
      issues={draft.issuesOf('agents')}
    />
  </div>

  <MethodCard {draft} rubrics={saved.rubrics.items} machines={saved.machines.items} />

  <footer
    class="card sticky bottom-3 z-10 flex flex-wrap items-center justify-end gap-2 bg-raised px-4 py-3 shadow-float"
  >
    <div class="mr-auto flex flex-col justify-center max-sm:w-full sm:min-h-10">
      <output aria-label="Run count" class="flex flex-wrap items-baseline gap-x-3">
        <span class="text-base font-semibold">{plural(runsEach * draft.agents.size, 'run')}</span>
        <span class="text-muted">
          {[
            plural(draft.tasks.size, 'task'),
            plural(draft.agents.size, 'agent'),
            plural(repeats, 'repeat'),
          ].join(' × ')}
        </span>
      </output>
      <LaunchEstimate agents={draft.agentKeys} {runsEach} concurrency={draft.concurrency} />
    </div>
    <Button
      variant="ghost"
      icon={Download}
      aria-label="Download as YAML"
      onclick={download}
      class="max-sm:px-2"
    >
      <span class="max-sm:hidden">YAML</span>
    </Button>
    {#if scheduleId}
      <Button type="submit" variant="primary" {busy}>Save schedule</Button>
    {:else}
      {#if !editId}<Button
          icon={CalendarClock}
          class="max-sm:px-2"
          aria-label="Schedule this launch"
          onclick={() => (scheduling = true)}
        >
          <span class="max-sm:hidden">Schedule this launch</span>
        </Button>
      {/if}
      <Button aria-label="Save without starting" disabled={busy} onclick={(event) => submit(event, false)}>
        <span>Save<span class="max-sm:hidden">&nbsp;without starting</span></span>
      </Button>
      <Button type="submit" variant="primary" icon={Play} {busy}>
        {editId ? 'Save and start' : 'Launch'}
      </Button>
    {/if}
  </footer>
</form>

<ScheduleDialog bind:open={scheduling} document={() => draft.document} onrefused={showRefusal} />
