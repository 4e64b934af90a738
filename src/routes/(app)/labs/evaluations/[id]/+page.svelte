<script lang="ts">
  import Crosshair from '@lucide/svelte/icons/crosshair';
  import ListOrdered from '@lucide/svelte/icons/list-ordered';

  import { api } from '$lib/client/api';
  import { follow } from '$lib/client/live.svelte';
  import { hasRole } from '$lib/client/role';
  import AccuracyCard from '$lib/components/studies/AccuracyCard.svelte';
  import EvidenceTable from '$lib/components/studies/EvidenceTable.svelte';
  import GateBadge from '$lib/components/studies/GateBadge.svelte';
  import ObjectiveLink from '$lib/components/studies/ObjectiveLink.svelte';
  import Scores from '$lib/components/studies/Scores.svelte';
  import Button from '$lib/components/ui/Button.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import Notice from '$lib/components/ui/Notice.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import Pager from '$lib/components/ui/Pager.svelte';
  import Time from '$lib/components/ui/Time.svelte';
  import { toastFailure } from '$lib/components/ui/toast.svelte';
  import { formatShare } from '$lib/domain/format';
  import { MODES } from '$lib/domain/studies/measures';
  import { plural } from '$lib/domain/text';
  import type { PageProps } from './$types';
  import { reloadPage } from '$lib/client/reload';

  let { data }: PageProps = $props();
  let evaluation = $derived(data.evaluation);
  const { id, mode, status, objective, experiment, revision, rubric, seal, grading, subjects } =
    $derived(evaluation);
  const { items, total, next } = $derived(data.evidence);

  follow<'evaluation'>(
    () => ({ stream: `evaluation:${id}`, version: data.evaluation.version, live: status === 'grading' }),
    {
      frame(frame) {
        evaluation = frame.evaluation;
        if (evaluation.status !== 'grading') void reloadPage();
      },
    },
  );
</script>

<div class="page">
  <PageHeader
    title={experiment ? `Evaluation of ${experiment.name}` : 'Prediction'}
    description={objective.goal}
    crumbs={[{ label: 'Evaluations', href: '/labs/evaluations' }]}
  >
    {#snippet badge()}<GateBadge met={evaluation.gateMet} {status} pill />{/snippet}
    {#snippet actions()}
      {#if hasRole('member')}
        {#if status === 'grading'}
          <Button onclick={() => toastFailure(api('POST /evaluations/:id/cancel', { id }))}>
            Stop grading
          </Button>
        {:else if mode === 'prospective'}
          <Button icon={Crosshair} href="/labs/evaluations/new?mode=actualVersusPredicted&prediction={id}">
            Check against runs
          </Button>
        {:else if status === 'complete'}
          <Button icon={ListOrdered} href="/labs/comparisons/new?evaluation={id}">Compare</Button>
        {/if}
      {/if}
    {/snippet}
    <span>{MODES[mode]}</span>
    <span>Under <ObjectiveLink {objective} /></span>
    {#if experiment}<a
        class="link"
        href="/labs/experiments/{experiment.id}{revision ? `?revision=${revision}` : ''}"
      >
        {revision ? `Revision ${revision}` : 'Open the experiment'}
      </a>{/if}
    <span>By {evaluation.createdBy} <Time at={evaluation.createdAt} /></span>
  </PageHeader>

  {#if seal}
    <Notice title="Sealed at {seal.at.slice(0, 19).replace('T', ' ')} UTC">
      {#if seal.id === id}
        It can be checked only against runs that begin after that.
      {:else}
        <a class="link" href="/labs/evaluations/{seal.id}">The prediction</a> came before the first run began.
      {/if}
      {#if seal.simulated}
        {const { experiment: source, revision: number, simulations } = $derived(seal.simulated)}
        Simulated in <a class="link" href="/labs/experiments/{source.id}?revision={number}">{source.name}</a>,
        by
        {simulations.map(({ key, version, seed }) => `${key} (version ${version}, seed ${seed})`).join(', ')}.
      {/if}
      <code class="block text-xs wrap-anywhere text-faint">SHA-256 {seal.hash}</code>
    </Notice>
  {/if}
  {#if rubric}
    <Notice>
      Graded again by {rubric.key
        ? `the rubric ${rubric.key}, version ${rubric.version}`
        : 'criteria given in place'}
      ({rubric.criteria.map(({ key }) => key).join(', ')}). The runs keep their own verdicts.
    </Notice>
  {/if}

  {#if status === 'complete'}
    <Scores {evaluation} />
  {:else}
    <Card
      title="{formatShare(grading.done, grading.total)} runs graded"
      description={status === 'grading'
        ? 'The scores and the gate follow the last one.'
        : 'Grading was stopped, so there are no scores.'}
    >
      <div
        role="progressbar"
        aria-label="Runs graded"
        aria-valuemax={grading.total}
        aria-valuenow={grading.done}
        class="flex h-2 overflow-hidden rounded-full bg-queued-fill"
      >
        <span class="bg-judging-fill" style:width="{(100 * grading.done) / grading.total}%"></span>
      </div>
    </Card>
  {/if}

  {#if evaluation.accuracy.length > 0}
    <div class={['grid gap-5', evaluation.accuracy.length > 1 && 'xl:grid-cols-2']}>
      {#each evaluation.accuracy as accuracy (accuracy.key)}<AccuracyCard {accuracy} {subjects} />{/each}
    </div>
  {/if}

  <Card
    title="Evidence"
    description={experiment
      ? `${plural(total, 'run')}, as read then. Later overrides and retries change nothing here.`
      : `${plural(total, 'predicted row')}.`}
    flush
  >
    <EvidenceTable {evaluation} rows={items} />
    <Pager size={data.query.limit} shown={items.length} {total} {next} />
  </Card>
</div>
