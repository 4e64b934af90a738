<script lang="ts">
  import Target from '@lucide/svelte/icons/target';
  import { setQuery } from '$lib/client/url-state';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import EmptyState from '$lib/components/ui/EmptyState.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import Segmented from '$lib/components/ui/Segmented.svelte';
  import { MODES, type Mode } from '$lib/domain/studies/measures';
  import type { PageProps } from './$types';
  import PredictionForm from './PredictionForm.svelte';
  import RunsForm from './RunsForm.svelte';

  const PURPOSES = {
    retrospective: 'Scores a finished experiment. No agent runs again, and the runs keep their own verdicts.',
    prospective: 'Scores a prediction, and seals it with its time. It can’t be changed afterwards.',
    actualVersusPredicted: 'Checks a sealed prediction against an experiment that began after it.',
  };

  let { data }: PageProps = $props();
</script>

<div class="page">
  <PageHeader title="New evaluation" crumbs={[{ label: 'Evaluations', href: '/labs/evaluations' }]} />
  {#if data.objectives.length === 0}
    <div class="card">
      <EmptyState
        icon={Target}
        title="No objectives yet"
        description="An evaluation scores under an objective. Define one first."
      >
        <Button variant="primary" href="/labs/objectives/new">New objective</Button>
      </EmptyState>
    </div>
  {:else}
    <Card class="max-w-4xl">
      <div class="mb-4 flex flex-col items-start gap-2">
        <div class="max-w-full overflow-x-auto max-sm:text-xs max-sm:[&_label]:px-1.5">
          <Segmented
            label="Mode"
            value={data.mode}
            options={Object.entries(MODES).map(([value, label]) => ({ value: value as Mode, label }))}
            onchange={(mode) => setQuery({ mode })}
          />
        </div>
        <p class="text-muted">{PURPOSES[data.mode]}</p>
      </div>
      {#if data.mode !== 'prospective'}
        {#key data.mode}<RunsForm {data} />{/key}
      {:else if data.objective}
        <PredictionForm objective={data.objective} {data} />
      {/if}
    </Card>
  {/if}
</div>
