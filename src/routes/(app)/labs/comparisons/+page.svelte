<script lang="ts">
  import ListOrdered from '@lucide/svelte/icons/list-ordered';
  import ObjectiveLink from '$lib/components/studies/ObjectiveLink.svelte';
  import StudyTabs from '$lib/components/studies/StudyTabs.svelte';
  import ListPage from '$lib/components/ui/ListPage.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<StudyTabs />
<ListPage
  title="Comparisons"
  description="A comparison ranks agents under one version of an objective, and says why."
  noun="comparison"
  newHref="/labs/comparisons/new"
  icon={ListOrdered}
  advice="Launch an experiment with an objective and evaluate it. Members then choose “New comparison”."
  list={data.list}
  pageSize={data.query.limit}
>
  <div class="relative overflow-x-auto">
    <table class="data-table" aria-label="Comparisons">
      <thead>
        <tr>
          <th scope="col">Name</th>
          <th scope="col" class="max-sm:hidden">Objective</th>
          <th scope="col">First</th>
          <th scope="col" class="number max-md:hidden">Candidates</th>
          <th scope="col" class="number max-md:hidden">Made</th>
        </tr>
      </thead>
      <tbody>
        {#each data.list.items as { id, name, objective, candidates, createdAt } (id)}
          {const first = $derived(candidates.flatMap(({ rank, name }) => (rank === 1 ? name : [])))}
          <tr>
            <td class="max-w-44 sm:max-w-72 truncate">
              <a href="/labs/comparisons/{id}" class="row-link font-medium">{name}</a>
            </td>
            <td class="max-w-64 truncate max-sm:hidden"><ObjectiveLink {objective} /></td>
            <td class="max-w-44 sm:max-w-72 truncate">
              {first.length > 1 ? 'Tied: ' : ''}{first.join(', ')}
            </td>
            <td class="number text-muted max-md:hidden">{candidates.length}</td>
            <td class="number text-muted max-md:hidden"><Time at={createdAt} /></td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
</ListPage>
