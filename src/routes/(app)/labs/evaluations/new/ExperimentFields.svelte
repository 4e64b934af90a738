<script lang="ts" module>
  export const when = (at: string): string => `${at.slice(0, 16).replace('T', ' ')} UTC`;
</script>

<script lang="ts">
  import { setQuery } from '$lib/client/url-state';
  import Field from '$lib/components/ui/Field.svelte';
  import SearchInput from '$lib/components/ui/SearchInput.svelte';
  import Select from '$lib/components/ui/Select.svelte';
  import type { PageData } from './$types';

  let { data }: { data: PageData } = $props();
  const { experiment, experiments } = $derived(data);
  const revisions = $derived(
    Array.from({ length: experiment?.currentRevision ?? 0 }, (_, index) => index + 1),
  );
</script>

{#if data.q || experiments.next}
  <div class="col-span-full">
    <SearchInput
      label="Search experiments"
      value={data.q}
      onsearch={(q) => setQuery({ q, experiment: '', revision: '' })}
      class="sm:w-64"
    />
  </div>
{/if}
<Field label="Experiment" hint={experiment ? undefined : 'No complete experiment was found.'}>
  <Select
    value={experiment?.id ?? ''}
    onchange={(id) => setQuery({ experiment: id, revision: '' })}
    options={experiments.items.map(({ id, name, createdAt }) => ({
      value: id,
      label: `${name}, ${when(createdAt)}`,
    }))}
  />
</Field>
{#if revisions.length > 1}
  <Field label="Revision">
    <Select
      value={String(data.revision)}
      onchange={(revision) => setQuery({ revision })}
      options={revisions
        .toReversed()
        .map((number) => ({ value: String(number), label: `Revision ${number}` }))}
    />
  </Field>
{/if}
