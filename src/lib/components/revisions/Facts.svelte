<script lang="ts">
  let { facts }: { facts: readonly { label: string; text: string }[] } = $props();
</script>

<dl class="grid grid-cols-[6rem_1fr] gap-x-4 gap-y-1.5">
  {#each facts as { label, text } (label)}
    <dt class="text-muted">{label}</dt>
    <dd class="min-w-0 wrap-anywhere">{text}</dd>
  {/each}
</dl>
