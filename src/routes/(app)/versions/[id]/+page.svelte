<script lang="ts">
  import Snowflake from '@lucide/svelte/icons/snowflake';
  import { hrefWith } from '$lib/client/url-state';
  import Markdown from '$lib/components/company/Markdown.svelte';
  import ByAgent from '$lib/components/experiments/ByAgent.svelte';
  import ResultTiles from '$lib/components/experiments/ResultTiles.svelte';
  import Claims from '$lib/components/summary/Claims.svelte';
  import Badge from '$lib/components/ui/Badge.svelte';
  import Card from '$lib/components/ui/Card.svelte';
  import CopyButton from '$lib/components/ui/CopyButton.svelte';
  import Notice from '$lib/components/ui/Notice.svelte';
  import PageHeader from '$lib/components/ui/PageHeader.svelte';
  import { FIRST_PAGE } from '$lib/components/ui/Pager.svelte';
  import { crumbsOf } from '$lib/components/versions/crumbs';
  import { NO_FILTER } from '$lib/components/versions/frozen-query';
  import FrozenRuns from '$lib/components/versions/FrozenRuns.svelte';
  import VersionActions from '$lib/components/versions/VersionActions.svelte';
  import { frozenAt, liveWarning, scopeOf, shortHash } from '$lib/domain/versions';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const version = $derived(data.version);
  const { experiment, summary } = $derived(version);
  const figures = $derived({ ...summary.totals, attempts: experiment.attempts, arms: summary.agents });
  const warning = $derived(liveWarning(version));
</script>

<div class="page gap-4">
  <PageHeader title={version.label} crumbs={crumbsOf(version)}>
    {#snippet badge()}<Badge class="gap-1"><Snowflake size={12} />Frozen</Badge>{/snippet}
    {#snippet actions()}<VersionActions {version} />{/snippet}
    <span>{scopeOf(version)}, frozen by {version.createdBy} on {frozenAt(version)}</span>
    {#if experiment.revision}<a
        class="link"
        href="/labs/experiments/{experiment.id}?revision={experiment.revision}"
      >
        Revision {experiment.revision}
      </a>{/if}
    <span class="flex items-center gap-1.5">
      SHA-256 <code class="font-mono text-xs" title={version.hash}>{shortHash(version.hash)}</code>
      <CopyButton text={version.hash} label="Copy the hash" />
    </span>
  </PageHeader>

  {#if warning}<Notice tone="warning">{warning}</Notice>{/if}

  {#if experiment.question}
    <p class="max-w-4xl text-lg font-medium tracking-tight wrap-anywhere whitespace-pre-line">
      {experiment.question}
    </p>
  {/if}

  {#if summary.claims.length > 0}
    <Card title="Summary">
      <Claims
        claims={summary.claims}
        hrefOf={(runs) =>
          `${hrefWith({ ...NO_FILTER, ...FIRST_PAGE, ...runs, attempt: runs.status && 'first' })}#runs`}
      />
    </Card>
  {/if}

  {#if experiment.notes}<Card title="Notes"><Markdown source={experiment.notes} /></Card>{/if}

  <ResultTiles experiment={figures} />

  {#if summary.agents.length > 1}<ByAgent experiment={figures} repeats={summary.analysis.repeats} />{/if}

  <FrozenRuns {version} runs={data.runs} query={data.query} />
</div>
