<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import SubjectList from '$lib/components/agents/SubjectList.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<SubjectList
  family="agent"
  {data}
  icon={Bot}
  description="What experiments compare: commands, models, coding CLIs, and agents on your own computer."
/>
