<script lang="ts" generics="Row">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { tick, type Snippet } from 'svelte';
  import Button from '../ui/Button.svelte';
  import FieldError from '../ui/FieldError.svelte';

  interface Props {
    rows: Row[];
    noun: string;
    blank: () => Row;
    errorOf?: (index: number) => string | undefined;
    /** Rows of several lines are set apart. */
    boxed?: boolean;
    /** Rows can be moved. */
    ordered?: boolean;
    row: Snippet<[row: Row, index: number]>;
  }

  let { rows = $bindable(), noun, blank, errorOf, boxed = false, ordered = false, row }: Props = $props();
  let list: HTMLElement;

  async function add(): Promise<void> {
    rows = [...rows, blank()];
    await tick();
    list.lastElementChild?.querySelector<HTMLElement>('input, textarea, select')?.focus();
  }
</script>

<div class="flex flex-col items-start gap-2">
  <ol bind:this={list} class={['flex w-full flex-col gap-2', rows.length === 0 && 'hidden']}>
    {#each rows as one, index (one)}
      {const error = $derived(errorOf?.(index))}
      <li class={['flex flex-col gap-1.5', boxed && 'rounded-md border bg-canvas p-3']}>
        <div class="flex items-start gap-2">
          {@render row(one, index)}
          {#if ordered}
            <Button
              variant="ghost"
              icon={ArrowUp}
              aria-label="Move {noun} {index + 1} up"
              disabled={index === 0}
              onclick={() => (rows = rows.toSpliced(index, 1).toSpliced(index - 1, 0, one))}
            />
          {/if}
          <Button
            variant="ghost"
            icon={Trash}
            aria-label="Remove {noun} {index + 1}"
            onclick={() => (rows = rows.toSpliced(index, 1))}
          />
        </div>
        {#if error}<FieldError message={error} />{/if}
      </li>
    {/each}
  </ol>
  <Button size="sm" icon={Plus} onclick={add}>Add {noun}</Button>
</div>
