import postgres from 'postgres';
import type { Server } from '../server';

export interface Work {
  queries: number;
  /** Pages of 8 kB that Postgres touched. */
  buffers: number;
  databaseMs: number;
  slowest: string;
}

/** Restarts the server with pg_stat_statements for the time of `use`, and without it afterwards. */
export async function withStatements(
  server: Server,
  use: (workOf: (read: () => Promise<unknown>) => Promise<Work>) => Promise<void>,
): Promise<void> {
  const connect = () => postgres(server.databaseUrl, { max: 1, onnotice: () => {} });
  async function restartAfter(...statements: string[]) {
    const sql = connect();
    for (const statement of statements) await sql.unsafe(statement);
    await sql.end();
    await server.stop();
    await server.start();
  }
  await restartAfter(
    'create extension if not exists pg_stat_statements',
    'alter system set shared_preload_libraries = pg_stat_statements',
  );
  const sql = connect();
  try {
    await use(async (read) => {
      await sql`select pg_stat_statements_reset()`;
      await read();
      const [work] = await sql<Work[]>`
        select coalesce(sum(calls), 0)::int queries, coalesce(sum(shared_blks_hit + shared_blks_read), 0)::int buffers,
          coalesce(sum(total_exec_time), 0) "databaseMs", (array_agg(query order by total_exec_time desc))[1] slowest
        from pg_stat_statements where query !~* '^(begin|commit|set )|pg_stat_statements'`;
      return work!;
    });
  } finally {
    await sql.end();
    await restartAfter('drop extension pg_stat_statements', 'alter system reset shared_preload_libraries');
  }
}
