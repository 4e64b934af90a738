import type { Sql } from 'postgres';

/**
 * Ends the transactions that hold up others while their process has stopped in the middle of a statement.
 * Postgres's own limit on idle transactions does not count those, and would let them keep their locks for hours.
 */
export async function endStalledTransactions(client: Sql, seconds: number): Promise<void> {
  await client`
    with ours as materialized (
      select * from pg_stat_activity
      where datname = current_database() and usename = current_user and application_name = 'crossrun')
    select pg_terminate_backend(pid) from ours
    where state = 'active' and wait_event in ('ClientRead', 'ClientWrite') and backend_xid is not null
      and state_change < now() - make_interval(secs => ${seconds})
      and pid in (select unnest(pg_blocking_pids(pid)) from ours where wait_event_type = 'Lock')`;
}
