<script lang="ts">
  import { STATUS_LOOKS, type ShownStatus } from './status';

  interface Props {
    status: ShownStatus;
    /** Replaces the status's own word. */
    label?: string;
    /** On a tinted ground, for a page's header. A screen reader announces its changes. */
    pill?: boolean;
  }

  let { status, label, pill = false }: Props = $props();
  const look = $derived(STATUS_LOOKS[status]);
</script>

<span
  data-status={status}
  role={pill ? 'status' : undefined}
  class={[
    'inline-flex shrink-0 items-center gap-1.5 align-top font-medium whitespace-nowrap',
    look.text,
    pill && 'h-6 rounded-full bg-current/10 pr-2.5 pl-2 text-xs',
  ]}
>
  <look.icon size={14} />{label ?? look.label}
</span>
