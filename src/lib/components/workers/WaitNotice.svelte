<script lang="ts">
  import type { Wait } from '$lib/protocol/workers';
  import Notice from '../ui/Notice.svelte';
  import { concernsWorkers, needsSomeone } from './reasons';

  let { wait, after }: { wait: Wait; after?: string } = $props();
</script>

<Notice tone={needsSomeone(wait) ? 'warning' : 'info'}>
  <p>
    <span class="font-medium">Waiting:</span>
    <span class="text-muted">{wait.message} {after}</span>
    {#if concernsWorkers(wait)}<a class="link" href="/labs/workers">See the workers</a>{/if}
  </p>
</Notice>
