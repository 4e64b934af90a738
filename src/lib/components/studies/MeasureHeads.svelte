<script lang="ts">
  import { describeGate, kindOf, type Measure } from '$lib/domain/studies/measures';

  let { measures }: { measures: Measure[] } = $props();
</script>

{#each measures as measure (measure.key)}
  <th scope="col" class="number py-2 align-top">
    <span class="block text-muted">{kindOf(measure.key).label}</span>
    <span class="block font-normal max-sm:hidden">
      {measure.direction} is better, weight {measure.weight}
    </span>
    {#if measure.gate !== undefined}<span class="block font-normal">gate: {describeGate(measure)}</span>{/if}
  </th>
{/each}
