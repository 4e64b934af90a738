<script lang="ts">
  import Gauge from '@lucide/svelte/icons/gauge';
  import { followList } from '$lib/client/live-list';
  import EvaluationTable from '$lib/components/studies/EvaluationTable.svelte';
  import StudyTabs from '$lib/components/studies/StudyTabs.svelte';
  import ListPage from '$lib/components/ui/ListPage.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  followList(() => data.news);
</script>

<StudyTabs />
<ListPage
  title="Evaluations"
  description="An evaluation scores runs or a prediction under an objective, and keeps what it read."
  noun="evaluation"
  newHref="/labs/evaluations/new"
  icon={Gauge}
  advice="Members choose “New evaluation” to hold a finished experiment to a gate, grade it under another rubric, or seal a prediction."
  list={data.list}
  pageSize={data.query.limit}
>
  <EvaluationTable rows={data.list.items} />
</ListPage>
