<script lang="ts">
  import { errorAt } from '../ui/errors';
  import { startingText, toCriterionDraft, type CriterionDraft } from './criteria';
  import CriterionFields from './CriterionFields.svelte';
  import CriterionTry from './CriterionTry.svelte';
  import RowList from './RowList.svelte';

  interface Props {
    criteria: CriterionDraft[];
    noun: 'criterion' | 'check';
    error: unknown;
    /** Where the error has these criteria's issues. */
    path: string;
    /** The trial that each can be tried on. */
    trialId?: string;
  }

  let { criteria = $bindable(), noun, error, path, trialId }: Props = $props();

  function blank(): CriterionDraft {
    let number = criteria.length + 1;
    while (criteria.some(({ key }) => key === `${noun}-${number}`)) number++;
    return toCriterionDraft({ key: `${noun}-${number}`, equals: startingText('equals') });
  }
</script>

<RowList bind:rows={criteria} {noun} {blank} boxed errorOf={(index) => errorAt(error, `${path}.${index}`)}>
  {#snippet row(draft)}
    <CriterionFields {draft}>
      {#if trialId}<CriterionTry {draft} {trialId} />{/if}
    </CriterionFields>
  {/snippet}
</RowList>
