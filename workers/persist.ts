import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '$lib/server/platform/app';
import { isOutage } from '$lib/server/platform/db';

const RETRY_EVERY_MS = 500;
const LONGEST_WAIT_MS = 10 * 60_000;

/**
 * Waits out a database outage for as long as a lease can last. Given its trial's signal, it goes on while the
 * trial does: a full database may renew leases and take nothing else. A query that failed may have committed,
 * so it must be harmless to repeat.
 */
export async function persist<T>(app: App, query: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const began = performance.now();
  for (;;) {
    try {
      return await query();
    } catch (error) {
      const patience = signal && !signal.aborted ? LONGEST_WAIT_MS : app.config.leaseSeconds * 1000;
      if (!isOutage(error) || performance.now() - began > patience) throw error;
      await sleep(RETRY_EVERY_MS);
    }
  }
}
