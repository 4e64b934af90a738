import { Agent, get } from 'node:http';
import { quantile, timed } from '../measure';
import type { Server } from '../server';
import { whileBusy } from './busy';
import { readingCommands } from './commands';
import { callReads, pageReads, type Read } from './reads';
import { findSamples } from './samples';
import { withStatements, type Work } from './statements';

export interface Figures extends Read, Work {
  /** A download is read once. */
  isDownload: boolean;
  kb: number;
  /** With what it shows not yet in the web process's memory, unless an earlier read showed it too. */
  firstMs: number;
  ms: number;
}

const ROUNDS = 3;

async function signedInReader(server: Server) {
  const signedIn = await fetch(await server.signInLink(), { redirect: 'manual' });
  const headers = { cookie: signedIn.headers.get('set-cookie')!.split(';')[0]! };
  const agent = new Agent({ keepAlive: true });
  return ({ path }: Read) =>
    new Promise<{ status: number; kb: number; isDownload: boolean }>((resolve, reject) => {
      get(server.url + path, { agent, headers }, (response) => {
        const isDownload = 'content-disposition' in response.headers;
        let kb = 0;
        response.on('data', (part: Buffer) => (kb += part.length / 1000)).on('error', reject);
        response.on('end', () => resolve({ status: response.statusCode!, kb, isDownload }));
      }).on('error', reject);
    });
}

/** Counts each read's queries on a quiet server, and then times it on a busy one. */
export async function timeEverything(server: Server, wanted: RegExp) {
  const samples = await findSamples(server);
  const read = await signedInReader(server);
  const all = [...callReads(samples), ...pageReads(samples)].filter(({ name }) => wanted.test(name));
  const commands = wanted.test('crossrun') ? await readingCommands(server, samples) : [];
  const reads: Figures[] = [];
  await withStatements(server, async (workOf) => {
    for (const one of all) {
      let answer!: Awaited<ReturnType<typeof read>>;
      let work = await workOf(async () => (answer = await read(one)));
      if (answer.status >= 500) throw new Error(`${one.name} answered ${answer.status}.`);
      // Not every read applies to every sample: a tracked run has no task.
      if (answer.status >= 400) continue;
      // The worker's own queries are counted too, when they fall into a round.
      const again = answer.isDownload ? work : await workOf(() => read(one));
      if (again.queries <= work.queries) work = again;
      reads.push({ ...one, ...work, ...answer, firstMs: NaN, ms: NaN });
    }
  });
  const refused = all.filter(({ route }) => !reads.some((one) => one.route === route));
  if (refused.length > 0)
    throw new Error(`No sample works for ${refused.map(({ name }) => name).join(', ')}.`);

  const commandMs: Record<string, number> = {};
  await whileBusy(server, async () => {
    for (const one of reads) {
      const once = () =>
        timed(async () => {
          const { status } = await read(one);
          if (status >= 400) throw new Error(`${one.name} answered ${status}.`);
        });
      one.firstMs = await once();
      const times = one.isDownload ? [one.firstMs] : [];
      while (!one.isDownload && times.length < ROUNDS) times.push(await once());
      one.ms = quantile(times, 0.5);
    }
    for (const [name, words] of commands) commandMs[name] = await timed(() => server.cli(...words));
  });
  return { reads, commandMs };
}
