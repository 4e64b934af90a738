<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import { followList } from '$lib/client/live-list';
  import ScheduleRow from '$lib/components/schedules/ScheduleRow.svelte';
  import ListPage from '$lib/components/ui/ListPage.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  followList(() => data.news);
</script>

<ListPage
  title="Schedules"
  description="A schedule launches an experiment again and again, to catch regressions."
  noun="schedule"
  newHref="/labs/experiments/new"
  icon={CalendarClock}
  advice="Members choose “Schedule this launch” in the builder, or in an experiment’s menu."
  list={data.schedules}
  pageSize={data.query.limit}
>
  <div
    aria-hidden="true"
    class="grid h-9 grid-cols-[3fr_3fr_2fr_2fr_2rem] items-center gap-x-6 border-b px-4 text-xs font-medium text-faint max-lg:hidden"
  >
    <span>Launch</span><span>When</span><span>Next firings</span><span>Last firing</span>
  </div>
  <ul aria-label="Schedules" class="divide-y">
    {#each data.schedules.items as schedule (schedule.id)}<ScheduleRow {schedule} />{/each}
  </ul>
</ListPage>
