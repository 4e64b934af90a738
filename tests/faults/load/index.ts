import { insist } from '../rig/patience';
import type { Random } from '../rig/random';
import type { Stack } from '../rig/stack';
import { Launches } from './launches';
import { startScripts } from './scripts';
import { openTab } from './tab';
import { startTypists } from './typists';
import { Viewer } from './viewer';
import { experimentView, projectView, runView, type View } from './views';

const TABS = 5;

export type Load = Awaited<ReturnType<typeof startLoad>>;

/** Everyone who uses Crossrun during a round. */
export async function startLoad(stack: Stack, random: Random) {
  const { api } = stack;
  const tabs = Array.from({ length: TABS }, () => openTab(stack.connection));
  const viewers: Viewer[] = [];
  const watch = (view: View) => viewers.push(new Viewer(api, tabs[viewers.length % TABS]!, view));

  const launches = new Launches(stack, random.split());
  launches.onLaunch = (id) => {
    watch(experimentView(id));
    insist(() => api('GET /experiments/:id/runs', { id, limit: 2 })).then(
      ({ items }) => items.forEach((run) => watch(runView(run.id))),
      () => {},
    );
  };
  const scripts = await startScripts(stack);
  const { experiment } = await api('GET /runs/:id', { id: scripts.mlflowRun });
  const typists = startTypists(tabs.slice(1), experiment.id, random.split());
  for (let tab = 0; tab < TABS; tab++) watch(projectView(stack.servers.projectId));
  watch(runView(scripts.mlflowRun));

  return {
    ...{ launches, scripts, typists, viewers },
    /** Nobody writes any more, but the viewers stay. */
    quieten: () => Promise.all([scripts.stop(), typists.stop()]),
    close: () => tabs.forEach((tab) => tab.close()),
  };
}
