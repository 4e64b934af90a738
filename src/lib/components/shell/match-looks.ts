import type { LucideIcon } from '@lucide/svelte';
import Activity from '@lucide/svelte/icons/activity';
import Bookmark from '@lucide/svelte/icons/bookmark';
import Bot from '@lucide/svelte/icons/bot';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
import FileText from '@lucide/svelte/icons/file-text';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import Gauge from '@lucide/svelte/icons/gauge';
import ListOrdered from '@lucide/svelte/icons/list-ordered';
import ListTree from '@lucide/svelte/icons/list-tree';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Package from '@lucide/svelte/icons/package';
import Server from '@lucide/svelte/icons/server';
import Target from '@lucide/svelte/icons/target';
import type { MatchKind } from '$lib/domain/search';

/** The command palette's groups, in order. */
export const MATCH_LOOKS: Record<MatchKind, { label: string; icon: LucideIcon }> = {
  experiment: { label: 'Experiments', icon: FlaskConical },
  subject: { label: 'Agents, workflows and simulations', icon: Bot },
  task: { label: 'Cases', icon: FileText },
  run: { label: 'Runs', icon: Activity },
  trial: { label: 'Trials', icon: ListTree },
  version: { label: 'Versions', icon: Bookmark },
  session: { label: 'Sessions', icon: MessagesSquare },
  objective: { label: 'Objectives', icon: Target },
  evaluation: { label: 'Evaluations', icon: Gauge },
  comparison: { label: 'Comparisons', icon: ListOrdered },
  schedule: { label: 'Schedules', icon: CalendarClock },
  rubric: { label: 'Rubrics', icon: ClipboardCheck },
  asset: { label: 'Assets', icon: Package },
  machine: { label: 'Machines', icon: Server },
};
