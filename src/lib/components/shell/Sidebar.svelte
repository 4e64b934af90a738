<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { page } from '$app/state';
  import { onMount } from 'svelte';
  import type { Me } from '$lib/protocol/access';
  import OwnAgentList from '../own-agents/OwnAgentList.svelte';
  import { closestLink } from '../ui/closest-link';
  import { navigationFor } from './navigation';
  import ProjectSwitcher from './ProjectSwitcher.svelte';
  import UserMenu from './UserMenu.svelte';

  let { me, onsearch, onnewproject }: { me: Me; onsearch: () => void; onnewproject: () => void } = $props();

  const groups = $derived(navigationFor(me.role));
  const paths = $derived(
    groups
      .flatMap(({ entries }) => entries)
      .flatMap((entry) => [entry.href, ...(entry.covers ?? [])].map((href) => ({ href, entry }))),
  );
  const current = $derived(closestLink(paths, page.url.pathname)?.entry);

  /** In a short window. Unlike scrollIntoView, this leaves the place where Tab starts alone. */
  function reveal({ offsetParent: nav, offsetTop, offsetHeight }: HTMLElement): void {
    if (!nav) return;
    const least = offsetTop + 2 * offsetHeight - nav.clientHeight;
    nav.scrollTop = Math.max(least, Math.min(nav.scrollTop, offsetTop - offsetHeight));
  }

  let shortcut = $state('Ctrl K');
  onMount(() => {
    if (navigator.userAgent.includes('Mac')) shortcut = '⌘K';
  });
</script>

<div class="flex h-full flex-col gap-3 p-3">
  <ProjectSwitcher {me} onnew={onnewproject} />
  <button
    type="button"
    class="flex h-8 shrink-0 items-center gap-2 rounded-md border bg-surface px-2 text-faint shadow-card hover:text-ink"
    onclick={onsearch}
  >
    <Search size={14} /> Search <kbd class="kbd ml-auto max-lg:hidden">{shortcut}</kbd>
  </button>
  <nav
    aria-label="Main"
    class="relative -mx-1 flex flex-1 flex-col gap-3 overflow-y-auto p-1 [scrollbar-width:thin]"
  >
    {#each groups as group (group.label)}
      <div role="group" aria-label={group.label} class="flex flex-col gap-px">
        <p class="px-2 pb-1 text-xs font-medium text-faint">{group.label}</p>
        {#each group.entries as entry (entry.href)}
          <a
            href={entry.href}
            aria-current={entry === current ? 'page' : undefined}
            {@attach entry === current && reveal}
            class={[
              'flex h-8 items-center gap-2.5 rounded-md px-2 font-medium lg:h-7',
              entry === current ? 'bg-selected' : 'text-muted hover:bg-hover hover:text-ink',
            ]}
          >
            <entry.icon size={15} />{entry.label}
          </a>
        {/each}
      </div>
    {/each}
  </nav>
  <OwnAgentList />
  <UserMenu {me} />
</div>
