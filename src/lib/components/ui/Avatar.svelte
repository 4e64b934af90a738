<script lang="ts">
  let { name }: { name: string } = $props();
  const initials = $derived(
    name
      .split(/\s+/, 2)
      .map(([first]) => first)
      .join(''),
  );
</script>

<span
  aria-hidden="true"
  class="grid size-6 shrink-0 place-items-center rounded-full bg-accent/15 text-2xs font-semibold text-accent uppercase before:content-[attr(data-initials)]"
  data-initials={initials}
></span>
