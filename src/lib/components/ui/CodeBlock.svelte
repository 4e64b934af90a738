<script lang="ts">
  import type { ClassValue } from 'svelte/elements';
  import CopyButton from './CopyButton.svelte';
  import { scrollable } from './scrollable';

  interface Props {
    code: string;
    /** A caption, such as a file's name. */
    label?: string;
    wrap?: boolean;
    class?: ClassValue;
  }

  let { code, label, wrap = true, class: extra }: Props = $props();
</script>

<div class={['relative min-w-0 rounded-md border bg-sunken text-left', extra]}>
  {#if label}<p class="truncate border-b py-2.5 pr-10 pl-3 text-xs font-medium text-muted">{label}</p>{/if}
  <pre
    {@attach scrollable}
    class={[
      'max-h-96 min-h-9 overflow-auto py-2 pr-10 pl-3 font-mono text-xs leading-5',
      wrap && 'wrap-anywhere whitespace-pre-wrap',
    ]}>{code}</pre>
  <div class="absolute top-1 right-1"><CopyButton text={code} /></div>
</div>
