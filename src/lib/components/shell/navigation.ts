import type { LucideIcon } from '@lucide/svelte';
import BookOpen from '@lucide/svelte/icons/book-open';
import Bot from '@lucide/svelte/icons/bot';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
import Cpu from '@lucide/svelte/icons/cpu';
import Dices from '@lucide/svelte/icons/dices';
import FileText from '@lucide/svelte/icons/file-text';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import Gauge from '@lucide/svelte/icons/gauge';
import KeyRound from '@lucide/svelte/icons/key-round';
import ListOrdered from '@lucide/svelte/icons/list-ordered';
import Lock from '@lucide/svelte/icons/lock';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Package from '@lucide/svelte/icons/package';
import Plug from '@lucide/svelte/icons/plug';
import Plus from '@lucide/svelte/icons/plus';
import ScrollText from '@lucide/svelte/icons/scroll-text';
import Server from '@lucide/svelte/icons/server';
import Settings from '@lucide/svelte/icons/settings';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import Target from '@lucide/svelte/icons/target';
import Upload from '@lucide/svelte/icons/upload';
import User from '@lucide/svelte/icons/user';
import Users from '@lucide/svelte/icons/users';
import Webhook from '@lucide/svelte/icons/webhook';
import Workflow from '@lucide/svelte/icons/workflow';
import { roleCovers, type Role } from '$lib/domain/roles';

export interface Destination {
  label: string;
  href: string;
  icon: LucideIcon;
  /** The least role that sees it. */
  role?: Role;
  /** Other paths whose pages belong to it. */
  covers?: string[];
}

export interface Group {
  label: string;
  entries: Destination[];
}

export const HOME = '/labs/experiments';

export const PERSONAL: Destination[] = [
  { label: 'Account', href: '/settings/account', icon: User },
  { label: 'API tokens', href: '/settings/tokens', icon: KeyRound },
];

/** The tabs of the settings page. */
export const SETTINGS: Destination[] = [
  ...PERSONAL,
  { label: 'Members', href: '/settings/members', icon: Users },
  { label: 'Policy', href: '/settings/policy', icon: ShieldCheck },
  { label: 'Connections', href: '/settings/connections', icon: Plug, role: 'admin' },
  { label: 'Secrets', href: '/settings/secrets', icon: Lock, role: 'admin' },
  { label: 'Webhooks', href: '/settings/webhooks', icon: Webhook, role: 'admin' },
  { label: 'Audit log', href: '/settings/audit', icon: ScrollText, role: 'admin' },
];

/** The tabs of the studies page. */
export const STUDIES: Destination[] = [
  { label: 'Evaluations', href: '/labs/evaluations', icon: Gauge },
  { label: 'Comparisons', href: '/labs/comparisons', icon: ListOrdered },
  { label: 'Objectives', href: '/labs/objectives', icon: Target },
];

/** The sidebar and the command palette both list these. */
const GROUPS: Group[] = [
  {
    label: 'Labs',
    entries: [
      { label: 'Experiments', href: HOME, icon: FlaskConical, covers: ['/runs', '/versions'] },
      { label: 'New experiment', href: `${HOME}/new`, icon: Plus, role: 'member' },
      { label: 'Schedules', href: '/labs/schedules', icon: CalendarClock },
      { label: 'Sessions', href: '/sessions', icon: MessagesSquare },
      { label: 'Import runs', href: '/labs/import', icon: Upload, role: 'member' },
      {
        label: 'Studies',
        href: '/labs/evaluations',
        icon: Target,
        covers: ['/labs/objectives', '/labs/comparisons'],
      },
    ],
  },
  {
    label: 'Library',
    entries: [
      { label: 'Cases', href: '/labs/cases', icon: FileText },
      { label: 'Agents', href: '/labs/agents', icon: Bot },
      { label: 'Workflows', href: '/labs/workflows', icon: Workflow },
      { label: 'Simulations', href: '/labs/simulations', icon: Dices },
      { label: 'Rubrics', href: '/labs/rubrics', icon: ClipboardCheck },
      { label: 'Assets', href: '/labs/assets', icon: Package },
      { label: 'Machines', href: '/labs/machines', icon: Server },
    ],
  },
  {
    label: 'Project',
    entries: [
      { label: 'Workers', href: '/labs/workers', icon: Cpu },
      { label: 'Settings', href: '/settings/members', icon: Settings, covers: ['/settings'] },
      { label: 'API reference', href: '/reference', icon: BookOpen },
    ],
  },
];

export function navigationFor(role: Role): Group[] {
  return GROUPS.map(({ label, entries }) => ({
    label,
    entries: entries.filter((entry) => roleCovers(role, entry.role ?? 'viewer')),
  })).filter(({ entries }) => entries.length > 0);
}
