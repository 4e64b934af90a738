<script lang="ts">
  import { STUDIES } from '../shell/navigation';
  import Tabs from '../ui/Tabs.svelte';
</script>

<div class="page pb-0"><Tabs tabs={STUDIES} label="Studies" /></div>
