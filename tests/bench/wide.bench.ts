// Every GET call, page and reading command on a large project and on a tenth of it, while an experiment runs.
// CROSSRUN_BENCH_SCALE=0.1 shrinks both. CROSSRUN_BENCH_KEEP=FOLDER keeps the filled projects and all figures
// there, and uses the projects again. CROSSRUN_BENCH_ONLY=PATTERN picks reads by name.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { quantile } from './measure';
import { startServer, type Server } from './server';
import { fill } from './wide/fill';
import { paintPages, type Paint } from './wide/paint';
import { timeEverything, type Figures } from './wide/time';

const SCALE = Number(process.env.CROSSRUN_BENCH_SCALE ?? 1);
const WANTED = new RegExp(process.env.CROSSRUN_BENCH_ONLY ?? '');
const SLOW_MS = 100;

/** Leaves the project as it is some minutes after its last write. */
async function settle({ databaseUrl }: Server) {
  const sql = postgres(databaseUrl, { max: 1, onnotice: () => {} });
  while ((await sql`select from metric_batches limit 1`).length > 0) await sleep(500);
  await sql`vacuum analyze`;
  await sql.end();
}

async function measureAt(folder: string, scale: number) {
  const dir = join(folder, `scale-${scale}`);
  const figures = join(dir, 'figures.json');
  if (!existsSync(figures)) rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  const server = await startServer(dir);
  try {
    if (!existsSync(figures)) {
      await fill(server, scale);
      await settle(server);
      writeFileSync(figures, '{}');
    }
    const times = await timeEverything(server, WANTED);
    const heaviest = times.reads.filter(({ route }) => route.startsWith('page ')).sort((a, b) => a.kb - b.kb);
    const pages = [...new Map(heaviest.map((page) => [page.route, page])).values()];
    const paints = scale === SCALE && pages.length > 0 ? await paintPages(server, pages) : [];
    writeFileSync(figures, JSON.stringify({ ...times, paints }));
    return { ...times, paints };
  } finally {
    await server.stop();
  }
}

function table(title: string, heads: string[], rows: [name: string, ...cells: (string | number)[]][]) {
  const line = (name: string, cells: (string | number)[]) =>
    name.padEnd(84) +
    cells.map((cell) => `${typeof cell === 'number' ? Math.round(cell) : cell}`.padStart(10)).join('');
  if (rows.length > 0) console.log(line(`  ${title}`, heads));
  for (const [name, ...cells] of rows) console.log(line(`    ${name}`, cells));
}

const top = <T>(items: T[], count: number, size: (item: T) => number) =>
  items.toSorted((a, b) => size(b) - size(a)).slice(0, count);
const growth = (now: number, before = NaN) => `${(now / before).toFixed(1)}×`;

export default async function (unused: Server): Promise<void> {
  await unused.stop();
  const folder = process.env.CROSSRUN_BENCH_KEEP ?? unused.dir;
  const tenth = await measureAt(folder, Number((SCALE / 10).toPrecision(6)));
  const { reads, commandMs, paints } = await measureAt(folder, SCALE);

  const before = new Map(tenth.reads.map((read) => [read.name, read]));
  const show = (title: string, some: Figures[]) =>
    table(
      title,
      ['ms', 'growth', 'first ms', 'queries', 'a tenth', 'kB'],
      some.map(({ name, ms, firstMs, queries, kb }) => {
        const small = before.get(name);
        return [name, ms, growth(ms, small?.ms), firstMs, queries, small?.queries ?? '', kb];
      }),
    );
  const shown = reads.filter(({ isDownload }) => !isDownload);
  const times = shown.map(({ ms }) => ms);
  const slow = times.filter((ms) => ms > SLOW_MS).length;
  console.log(
    `  ${shown.length} reads of calls and pages: median ${quantile(times, 0.5).toFixed(1)} ms, p95 ${quantile(times, 0.95).toFixed(0)} ms, ${slow} over ${SLOW_MS} ms`,
  );
  show(
    'Slowest',
    top(shown, 12, ({ ms }) => ms),
  );
  show(
    'Slowest the first time',
    top(shown, 5, ({ firstMs, ms }) => firstMs - ms),
  );
  show(
    'Most queries',
    top(shown, 3, ({ queries }) => queries),
  );
  show(
    'Downloads',
    top(
      reads.filter(({ isDownload }) => isDownload),
      4,
      ({ ms }) => ms,
    ),
  );
  table(
    `Slowest of ${Object.keys(commandMs).length} commands`,
    ['ms', 'growth'],
    top(Object.entries(commandMs), 6, ([, ms]) => ms).map(([name, ms]) => [
      name,
      ms,
      growth(ms, tenth.commandMs[name]),
    ]),
  );
  table(
    'Pages in Chromium, with nothing cached',
    ['script kB', 'paint ms', 'task ms'],
    top<Paint>(paints, Infinity, ({ scriptKb }) => scriptKb).map(
      ({ route, scriptKb, paintMs, longestTaskMs }) => [route, scriptKb, paintMs, longestTaskMs || ''],
    ),
  );
}
