<script lang="ts">
  import Workflow from '@lucide/svelte/icons/workflow';
  import SubjectList from '$lib/components/agents/SubjectList.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<SubjectList
  family="workflow"
  {data}
  icon={Workflow}
  description="Chains of agents over one workspace, and workflows that an HTTP service runs."
/>
