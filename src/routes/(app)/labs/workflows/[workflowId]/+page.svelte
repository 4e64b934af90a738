<script lang="ts">
  import SubjectPage from '$lib/components/agents/SubjectPage.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<SubjectPage {data} />
