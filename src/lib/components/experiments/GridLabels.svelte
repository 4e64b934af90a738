<script lang="ts">
  import type { Arm } from '$lib/protocol/experiments';
  import type { Grid } from '$lib/protocol/runs';
  import SubjectLabel from '../ui/SubjectLabel.svelte';
  import type { GridLayout } from './grid-layout';

  /** The names around one band of cells. */
  let { grid, arms, layout, band }: { grid: Grid; arms: Arm[]; layout: GridLayout; band: number } = $props();

  const first = $derived(band * layout.perBand);
  const count = $derived(Math.min(layout.perBand, layout.columns - first));
  const colours = $derived(new Map(arms.map(({ agent, colour }) => [agent, colour])));
  const taskAt = (column: number): string | undefined => grid.tasks[Math.floor(column / grid.repeats)];
</script>

<div aria-hidden="true" class="absolute inset-x-0" style:top="{band * layout.bandHeight}px">
  <div
    class="flex items-end justify-between pb-0.5 text-2xs text-faint"
    style:height="{layout.head}px"
    style:margin-left="{layout.gutter}px"
    style:width="{count * layout.pitchX}px"
  >
    {#if layout.named}
      {#each grid.tasks as task (task)}
        <span class="flex-1 truncate pr-1 text-center" title={task}>{task}</span>
      {/each}
    {:else}
      <span class="max-w-[max(50%,10rem)] shrink-0 truncate pr-2">{taskAt(first)}</span>
      {#if count * layout.pitchX > 320}<span class="truncate pr-1">{taskAt(first + count - 1)}</span>{/if}
    {/if}
  </div>
  {#each grid.agents as agent (agent)}
    <div
      class={[
        'flex items-center pr-3 pb-0.5 text-muted',
        layout.pitchY < 20 * layout.zoom ? 'text-2xs' : 'text-xs',
      ]}
      style:height="{layout.pitchY}px"
      style:width="{layout.gutter}px"
    >
      <SubjectLabel name={agent} colour={colours.get(agent)} />
    </div>
  {/each}
</div>
