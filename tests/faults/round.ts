import { setTimeout as sleep } from 'node:timers/promises';
import { checkRound, runsToEnd } from './checks';
import { FAULTS } from './faults';
import { startLoad } from './load';
import { until } from './rig/patience';
import type { Random } from './rig/random';
import { LEASE_MS, type Stack } from './rig/stack';

const OWN_RUNS_A_FAULT = 4;

/** Its runs are launched in parts, one before each fault, so that every fault meets trials under way. */
export async function playRound(stack: Stack, kinds: string[], runs: number, random: Random) {
  await stack.start();
  const load = await startLoad(stack, random.split());
  try {
    for (const [index, kind] of kinds.entries()) {
      const share = (parts: number) => Math.ceil((runs * parts) / kinds.length);
      await load.launches.launch({ runs: Math.max(1, share(index + 1) - share(index)) });
      await load.launches.launch({ runs: OWN_RUNS_A_FAULT, agent: 'own' });
      const isBusy = async () =>
        (await stack.sql`select from trials where lease_until > now() limit 1`).length;
      await until(isBusy, LEASE_MS);
      await sleep(random.int(0, 600));
      console.log(`${new Date().toISOString()} ${kind}`);
      await FAULTS[kind]!({ stack, load, random: random.split() });
    }
    await runsToEnd(stack);
    await load.quieten();
    return await checkRound(stack, load);
  } finally {
    load.close();
  }
}
