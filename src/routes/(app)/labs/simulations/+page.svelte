<script lang="ts">
  import Dices from '@lucide/svelte/icons/dices';
  import SubjectList from '$lib/components/agents/SubjectList.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<SubjectList
  family="simulation"
  {data}
  icon={Dices}
  description="Commands with sealed inputs and a seed, whose output is kept and can serve as a prediction."
/>
