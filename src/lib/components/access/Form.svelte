<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import Button from '../ui/Button.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';
  import { errorAt, issuesAt } from '../ui/errors';

  interface Props {
    /** The words on its button. */
    action: string;
    submit: () => Promise<void>;
    wideButton?: boolean;
    disabled?: boolean;
    /** Also lists the issues together, where some have no field of their own. */
    listIssues?: boolean;
    /** The fields, given what was wrong with each. */
    children: Snippet<[(path: string) => string | undefined, error: unknown]>;
  }

  let {
    action,
    submit,
    wideButton = false,
    disabled = false,
    listIssues = false,
    children,
  }: Props = $props();
  let error = $state<unknown>();
  let busy = $state(false);
  // Until then the browser would send the form by itself.
  let ready = $state(false);
  onMount(() => (ready = true));

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    busy = true;
    error = await submit().catch((thrown: unknown) => thrown);
    busy = false;
  }
</script>

<form method="post" class="flex flex-col gap-4" {onsubmit}>
  {@render children((path) => errorAt(error, path), error)}
  {#if listIssues || issuesAt(error).length === 0}<ErrorNotice {error} />{/if}
  <Button
    type="submit"
    variant="primary"
    class={{ 'self-start': !wideButton }}
    disabled={disabled || !ready}
    {busy}
  >
    {action}
  </Button>
</form>
