<script lang="ts">
  import { formatDuration, formatMoney, formatScore, formatTokens } from '$lib/client/format';
  import { addKnown } from '$lib/domain/usage';
  import type { TrialSummary } from '$lib/protocol/runs';

  interface Props {
    of: Pick<
      TrialSummary,
      'score' | 'durationMs' | 'costUsd' | 'judgeCostUsd' | 'inputTokens' | 'outputTokens'
    >;
    /** Figures that come first, by label. */
    first?: Record<string, string>;
    /** As a line of text. */
    inline?: boolean;
    class?: string;
  }

  let { of, first, inline = false, class: layout }: Props = $props();
  const figures = $derived({
    ...first,
    Score: formatScore(of.score),
    Duration: formatDuration(of.durationMs),
    Tokens: formatTokens(addKnown(of.inputTokens, of.outputTokens)),
    Cost: formatMoney(of.costUsd),
    ...(of.judgeCostUsd !== null && { Judging: formatMoney(of.judgeCostUsd) }),
  });
</script>

<dl class={['tabular-nums', inline && 'flex flex-wrap gap-x-4 gap-y-1', layout]}>
  {#each Object.entries(figures) as [label, value] (label)}
    <div class={inline ? 'flex gap-1' : 'min-w-14 space-y-0.5'}>
      <dt class={['text-faint', !inline && 'text-xs']}>{label}</dt>
      <dd class="font-medium whitespace-nowrap text-ink">{value}</dd>
    </div>
  {/each}
</dl>
