import { IMPORT_LIMITS } from '$lib/domain/imports';
import { isRefusal, Refusal } from '$lib/domain/refusal';
import { plural } from '$lib/domain/text';
import { mapOtlp, TRAJECTORY_LIMITS, type MappedOtlp } from '$lib/formats/trajectories';
import { partialSuccessOf, shownSpan, type PartialSuccess } from '$lib/formats/trajectories/otlp-spans';
import { text } from '$lib/formats/trajectories/values';
import { requireRole, type Actor } from '../access/actor';
import { sources } from '../imports/schema';
import { saveSources } from '../imports/sources';
import { putTrial, shortName, trialIdOf } from '../imports/trials';
import type { App } from '../platform/app';
import { batches } from '../platform/batches';
import { among, isOutage, lockName, sqlState } from '../platform/db';
import { hashOf } from '../platform/hash';
import type { Ledger } from '../runs/ledger';
import { runs } from '../runs/schema';
import type { Masker } from '../secrets/masker';
import { projectMasker } from '../secrets/vault';
import { maskedSpan, writeSpansToRuns, type RunSpans } from '../spans/write';
import { addReportedRuns } from '../tracking/create';
import { ensureExperiment, withTrackedLedger } from '../tracking/experiments';
import { storedTraces, trialOfTrace } from './traces';

const TRIES = 3;
const UNIQUE_VIOLATION = '23505';

interface Trace extends RunSpans {
  traceId: string;
  /** Where it goes if it is new. */
  experiment: string;
  service?: string;
}

function tracesOf(
  { spans }: MappedOtlp,
  projectId: string,
  masker: Masker,
  named?: string,
): Map<string, Trace> {
  const traces = new Map<string, Trace>();
  const seen = new Set<string>();
  for (const one of spans) {
    const { trajectory: traceId, id } = one.span;
    if (seen.size === seen.add(traceId + id).size) continue;
    if (!traces.has(traceId)) {
      const runId = hashOf({ projectId, traceId }).slice(0, 32);
      const given = text(one.resource['service.name']);
      const service =
        given && !given.startsWith('unknown_service') ? shortName(masker.text(given)) : undefined;
      const experiment = shortName(
        masker.text(named ?? text(one.resource['crossrun.experiment']) ?? service ?? 'Traces'),
      );
      traces.set(traceId, { traceId, runId, trialId: trialIdOf(runId), experiment, service, events: [] });
    }
    traces.get(traceId)?.events.push(maskedSpan(masker, shownSpan(one)));
  }
  return traces;
}

/** Answers with the runs that it made. Each takes its state from the spans that came first. */
async function addRuns(ledger: Ledger, traces: Trace[]): Promise<Set<string>> {
  const answers = await addReportedRuns(
    ledger,
    traces.map(({ runId, traceId, service }) => ({
      id: runId,
      key: traceId,
      name: `Trace ${traceId.slice(0, 8)}`,
      agent: service,
      tags: { traceId },
      ...({ origin: 'tracked', status: 'running' } as const),
    })),
  );
  const made = await ledger.loadByIds(answers.filter(({ created }) => created).map(({ id }) => id));
  for (const { runId, events } of traces) {
    const run = made.get(runId);
    if (run && !run.trialId) putTrial(ledger, run, trialOfTrace(events));
  }
  return new Set(made.keys());
}

/** Under the experiment's lock, so that the last of several requests sees the spans of them all. */
async function recount(ledger: Ledger, traces: Trace[]): Promise<void> {
  const stored = await storedTraces(
    ledger.tx,
    traces.map(({ trialId }) => trialId),
  );
  for (const run of (await ledger.loadByIds(traces.map(({ runId }) => runId))).values())
    putTrial(ledger, run, trialOfTrace(stored.get(run.trialId ?? '') ?? []));
}

function grouped(traces: Trace[], keyOf: (trace: Trace) => string | undefined): Map<string, Trace[]> {
  const groups = new Map<string, Trace[]>();
  for (const trace of traces) {
    const key = keyOf(trace);
    if (key === undefined) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(trace);
  }
  return groups;
}

/** Puts a span that was left out on its trial's page: that of the request's first trace, if it names none. */
async function noteRejected(
  app: App,
  traces: Map<string, Trace>,
  rejected: MappedOtlp['rejected'],
): Promise<void> {
  const [first] = traces.values();
  if (!first) return;
  const concerned = rejected.map(({ trajectory = '' }) => traces.get(trajectory) ?? first);
  await app.db.transaction(async (tx) => {
    await lockName(tx, 'rejected spans');
    const trialIds = [...new Set(concerned.map(({ trialId }) => trialId))];
    const stored = await tx.select().from(sources).where(among(sources.trialId, trialIds));
    const rows = new Map(stored.map((row) => [row.trialId, row]));
    for (const [index, { why, place }] of rejected.entries()) {
      const { trialId, runId } = concerned[index] ?? first;
      const source = rows.get(trialId)?.source ?? {
        format: 'otlp',
        file: null,
        unknown: {},
        problems: [],
        problemCount: 0,
        cutOff: false,
      };
      if (source.problemCount++ < TRAJECTORY_LIMITS.problemsListed)
        source.problems.push({ line: place, message: why });
      rows.set(trialId, { trialId, runId, source });
    }
    await saveSources(tx, [...rows.values()]);
  });
}

/** Another request made the same trace's run in another experiment, or took its locks in another order. */
function lostRace(error: unknown): boolean {
  return isRefusal(error)
    ? error.code === 'wrong_state'
    : sqlState(error) === UNIQUE_VIOLATION || isOutage(error);
}

/** Takes decoded OTLP requests. A trace is a run with one trial, and it is stored before the answer. */
export function traceIngester(
  app: App,
): (actor: Actor, request: unknown, experiment?: string) => Promise<PartialSuccess | undefined> {
  // Requests share the experiment's lock, and write their spans side by side outside it.
  const createRuns = batches(async (_, requests: { actor: Actor; name: string; traces: Trace[] }[]) => {
    const [{ actor, name }] = requests as [(typeof requests)[0]];
    const { id } = await ensureExperiment(app, actor, name);
    const all = requests.flatMap(({ traces }) => traces);
    const made = await withTrackedLedger(app, actor, id, (ledger) => addRuns(ledger, all));
    return requests.map(({ traces }) => ({ id, own: traces.filter(({ runId }) => made.delete(runId)) }));
  });

  async function store(actor: Actor, traces: Trace[]): Promise<string[]> {
    const known = await app.db
      .select({ id: runs.id, experimentId: runs.experimentId })
      .from(runs)
      .where(
        among(
          runs.id,
          traces.map(({ runId }) => runId),
        ),
      );
    const experimentOf = new Map(known.map(({ id, experimentId }) => [id, experimentId]));
    const counted = new Set<string>();
    for (const [name, fresh] of grouped(traces, (trace) =>
      experimentOf.has(trace.runId) ? undefined : trace.experiment,
    )) {
      const { id, own } = await createRuns(`${actor.projectId} ${name}`, { actor, name, traces: fresh });
      for (const { runId } of fresh) experimentOf.set(runId, id);
      for (const { trialId } of own) counted.add(trialId);
    }
    const { warnings, extended } = await writeSpansToRuns(app, traces);
    for (const trialId of extended) counted.delete(trialId);
    for (const [id, grown] of grouped(traces, (trace) =>
      counted.has(trace.trialId) ? undefined : experimentOf.get(trace.runId),
    ))
      await withTrackedLedger(app, actor, id, (ledger) => recount(ledger, grown));
    return warnings;
  }

  return async (actor, request, experiment) => {
    requireRole(actor, 'member');
    const mapped = mapOtlp(request);
    const { spans, rejected } = mapped;
    if (spans.length + rejected.length > IMPORT_LIMITS.otlpSpans)
      throw new Refusal(
        'too_large',
        `A request can hold at most ${plural(IMPORT_LIMITS.otlpSpans, 'span')}.`,
      );
    const traces = tracesOf(mapped, actor.projectId, await projectMasker(app, actor.projectId), experiment);
    let warnings: string[] | undefined = traces.size === 0 ? [] : undefined;
    for (let tried = 1; !warnings; tried++) {
      warnings = await store(actor, [...traces.values()]).catch((error: unknown) => {
        if (tried === TRIES || !lostRace(error)) throw error;
        return undefined;
      });
    }
    if (rejected.length > 0) await noteRejected(app, traces, rejected);
    return partialSuccessOf(mapped, warnings);
  };
}
