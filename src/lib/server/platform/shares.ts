import { LRUCache } from 'lru-cache';
import type { Sql } from 'postgres';
import { DB_CONNECTIONS } from '$lib/domain/limits';
import type { App } from './app';
import { drizzleOn } from './driver';
import { gate, type Gate } from './gate';

const PROJECTS_HELD = 1_000;

interface Work extends Promise<unknown> {
  signal(signal: AbortSignal): Work;
  values(): Work;
}

/** A query or a transaction that asks the pool for a connection only when its project's turn has come. */
function queued(turn: Gate, projectId: string, make: () => Work): Work {
  let signal: AbortSignal | undefined;
  let asValues = false;
  function start(): Work {
    signal?.throwIfAborted();
    const made = signal ? make().signal(signal) : make();
    return asValues ? made.values() : made;
  }
  // Not at once, since the caller has yet to say how it wants it.
  const work: Work = Object.assign(
    Promise.resolve().then(() => turn(projectId, start)),
    {
      signal: (given: AbortSignal) => ((signal = given), work),
      values: () => ((asValues = true), work),
    },
  );
  return work;
}

function sharing(client: Sql, turn: Gate, projectId: string): Sql {
  const through =
    (name: 'unsafe' | 'begin') =>
    (...args: unknown[]): Work =>
      queued(turn, projectId, () => Reflect.apply(client[name], client, args) as Work);
  const overrides: Record<string | symbol, unknown> = { unsafe: through('unsafe'), begin: through('begin') };
  return new Proxy(client, { get: (target, name): unknown => overrides[name] ?? Reflect.get(target, name) });
}

/** The app as each project gets it: whatever one asks for, it leaves connections of the pool to the others. */
export function projectShares(app: App, use: 'requests' | 'live'): (projectId: string) => App {
  const turn = gate(DB_CONNECTIONS[use]);
  const shares = new LRUCache<string, App>({
    max: PROJECTS_HELD,
    memoMethod: (projectId) => ({ ...app, db: drizzleOn(sharing(app.db.$client, turn, projectId)) }),
  });
  return (projectId) => shares.memo(projectId);
}
