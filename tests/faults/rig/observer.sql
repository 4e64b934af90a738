-- Exists only in the suite's database. Its rows commit or roll back with the change that they describe.
create schema observed;

create table observed.moves (
  number bigint generated always as identity,
  transaction text not null default pg_current_xact_id()::text,
  experiment_id text not null,
  run_id text not null,
  before text not null,
  after text not null,
  starts_trial boolean not null,
  at_once integer,
  latest_act text
);

create function observed.move() returns trigger language plpgsql as $$
begin
  insert into observed.moves (experiment_id, run_id, before, after, starts_trial, at_once, latest_act)
  select new.experiment_id, new.id, old.status, new.status, new.trial_id is distinct from old.trial_id,
    concurrency, activity -> 0 ->> 'action'
  from experiments where id = new.experiment_id;
  return null;
end $$;

-- Deferred, so that it sees the experiment's settings as they are committed.
create constraint trigger observe_move after update on runs deferrable initially deferred for each row
when (new.origin = 'launched' and (new.status <> old.status or new.trial_id is distinct from old.trial_id))
execute function observed.move();

create table observed.late_writes (trial_id text not null, what text not null);

create function observed.second_ending() returns trigger language plpgsql as $$
begin
  insert into observed.late_writes select new.id, 'another ending' from runs
  where id = new.run_id and origin = 'launched';
  return null;
end $$;

create trigger observe_second_ending after update on trials for each row
when (old.ended_at is not null and (new.status, new.answer, new.ended_at) is distinct from (old.status, old.answer, old.ended_at))
execute function observed.second_ending();

create function observed.late_write() returns trigger language plpgsql as $$
begin
  insert into observed.late_writes select trials.id, tg_argv[0] from trials join runs on runs.id = run_id
  where trials.id = new.trial_id and trials.ended_at is not null and origin = 'launched';
  return null;
end $$;

create trigger observe_late_span after insert on spans for each row execute function observed.late_write('a span');
create trigger observe_late_points after insert on metric_batches for each row execute function observed.late_write('points');
