import type { LucideIcon } from '@lucide/svelte';
import Ban from '@lucide/svelte/icons/ban';
import CheckCheck from '@lucide/svelte/icons/check-check';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CirclePause from '@lucide/svelte/icons/circle-pause';
import CirclePlay from '@lucide/svelte/icons/circle-play';
import CircleX from '@lucide/svelte/icons/circle-x';
import FilePen from '@lucide/svelte/icons/file-pen';
import Scale from '@lucide/svelte/icons/scale';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import Unplug from '@lucide/svelte/icons/unplug';
import type { ExperimentStatus, RunStatus, TrialStatus } from '$lib/domain/status';

export type ShownStatus = RunStatus | TrialStatus | ExperimentStatus | 'paused' | 'saved';

export const STATUS_LOOKS: Record<ShownStatus, { label: string; icon: LucideIcon; text: string }> = {
  queued: { label: 'Queued', icon: CircleDashed, text: 'text-queued' },
  running: { label: 'Running', icon: CirclePlay, text: 'text-running' },
  judging: { label: 'Judging', icon: Scale, text: 'text-judging' },
  passed: { label: 'Passed', icon: CircleCheck, text: 'text-passed' },
  failed: { label: 'Failed', icon: CircleX, text: 'text-failed' },
  errored: { label: 'Errored', icon: TriangleAlert, text: 'text-errored' },
  cancelled: { label: 'Cancelled', icon: Ban, text: 'text-cancelled' },
  lost: { label: 'Lost', icon: Unplug, text: 'text-cancelled' },
  complete: { label: 'Complete', icon: CheckCheck, text: 'text-muted' },
  saved: { label: 'Saved', icon: FilePen, text: 'text-muted' },
  paused: { label: 'Paused', icon: CirclePause, text: 'text-warning' },
};

/** The CSS colour of a status in a bar or a cell. */
export function statusFill(status: RunStatus): string {
  return `var(--color-${status}-fill)`;
}
