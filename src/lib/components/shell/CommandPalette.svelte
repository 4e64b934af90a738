<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';

  import Search from '@lucide/svelte/icons/search';
  import { goto } from '$app/navigation';
  import { Command, Dialog } from 'bits-ui';
  import { getAbortSignal } from 'svelte';
  import { api } from '$lib/client/api';
  import { theme } from '$lib/client/theme.svelte';
  import { roleCovers, type Role } from '$lib/domain/roles';
  import type { Match } from '$lib/protocol/search';
  import { messageOf } from '../ui/errors';
  import { MATCH_LOOKS } from './match-looks';
  import { navigationFor, SETTINGS, STUDIES } from './navigation';
  import { THEMES } from './themes';

  let { open = $bindable(), role }: { open: boolean; role: Role } = $props();

  let text = $state('');
  let found = $state.raw<{ q: string; items: Match[]; problem?: string }>();
  const q = $derived(text.trim());
  const matches = ({ label }: { label: string }): boolean => label.toLowerCase().includes(q.toLowerCase());

  $effect(() => {
    if (!open) return void (text = '');
    const asked = q;
    const signal = getAbortSignal();
    api('GET /search', { q: asked }, signal).then(
      ({ matches: items }) => signal.aborted || (found = { q: asked, items }),
      (error: unknown) => signal.aborted || (found = { q: asked, items: [], problem: messageOf(error) }),
    );
  });

  interface Entry {
    key: string;
    label: string;
    icon: LucideIcon;
    detail?: string | null;
    act: () => unknown;
  }

  const groups: { label: string; entries: Entry[] }[] = $derived(
    [
      {
        label: 'Go to',
        entries: navigationFor(role)
          .flatMap(({ entries }) => entries)
          .concat(
            q ? [...STUDIES, ...SETTINGS].filter((entry) => roleCovers(role, entry.role ?? 'viewer')) : [],
          )
          .filter(matches)
          .map(({ label, icon, href }) => ({ key: label + href, label, icon, act: () => goto(href) })),
      },
      ...Object.entries(MATCH_LOOKS).map(([kind, { label, icon }]) => ({
        label,
        // Until the answer arrives, the last one is narrowed, so Enter never opens a stale match.
        entries: (found?.items ?? [])
          .filter((match) => match.kind === kind && (found?.q === q || matches({ label: match.name })))
          .map(({ id, name, detail, path }) => ({
            key: kind + id,
            label: name,
            detail,
            icon,
            act: () => goto(path),
          })),
      })),
      {
        label: 'Appearance',
        entries: THEMES.filter(matches).map(({ choice, label, icon }) => ({
          key: choice,
          label,
          icon,
          act: () => (theme.choice = choice),
        })),
      },
    ].filter(({ entries }) => entries.length > 0),
  );
</script>

<Dialog.Root bind:open>
  <Dialog.Portal>
    <Dialog.Overlay class="fixed inset-0 z-50 animate-appear bg-black/45" />
    <Dialog.Content aria-label="Command palette" class="floating fixed inset-x-4 top-[12vh] mx-auto max-w-xl">
      <Command.Root shouldFilter={false} vimBindings={false} loop label="Search">
        <div class="flex items-center gap-2.5 border-b px-4">
          <Search size={16} class="text-faint" />
          <Command.Input
            bind:value={text}
            maxlength={200}
            placeholder="Search by name or id, or go to a page"
            class="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-faint"
          />
          <kbd class="kbd max-sm:hidden">Esc</kbd>
        </div>
        <Command.List class={['max-h-[60vh] scroll-py-2 overflow-y-auto', groups.length > 0 && 'p-2']}>
          <Command.Viewport>
            {#each groups as group (group.label)}
              <Command.Group value={group.label}>
                <Command.GroupHeading class="px-2 py-1.5 text-xs font-medium text-faint">
                  {group.label}
                </Command.GroupHeading>
                <Command.GroupItems>
                  {#each group.entries as entry (entry.key)}
                    <Command.Item
                      value={entry.key}
                      class="menu-item h-9"
                      onSelect={() => {
                        void entry.act();
                        open = false;
                      }}
                    >
                      <entry.icon size={15} class="text-faint" />
                      <span class="max-w-[75%] shrink-0 truncate">{entry.label}</span>
                      {#if entry.detail}<span class="truncate text-xs text-muted">{entry.detail}</span>{/if}
                    </Command.Item>
                  {/each}
                </Command.GroupItems>
              </Command.Group>
            {/each}
          </Command.Viewport>
        </Command.List>
        {#if found?.problem}
          <p role="alert" class="px-4 py-3 text-danger">{found.problem}</p>
        {:else if groups.length === 0}
          <p class="px-4 py-8 text-center text-muted">
            {found?.q === q ? 'Nothing matches. Try part of a name, or a whole id.' : 'Searching…'}
          </p>
        {/if}
      </Command.Root>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>
