import type { Criterion, Verdict } from './criteria';
import type { TaskContent } from './definitions';
import type { MachineContent } from './machines';
import type { SubjectContent } from './subjects';

/** A trial holds its run's lease for as long as it is that run's current one. */
export interface Lease {
  projectId: string;
  experimentId: string;
  runId: string;
  trialId: string;
}

/** Everything pinned that a worker needs to carry out one trial. */
export interface TrialWork extends Lease {
  attempt: number;
  /** From 1. Missing where there is no run, as when a criterion is tried. */
  repeat?: number;
  task: TaskContent & { key: string };
  subject: SubjectContent & { key: string };
  /** With the experiment's own time limit applied. */
  machine: MachineContent;
  /** The rubric's, then the task's own checks. */
  criteria: Criterion[];
  /** A tree that the workspace starts as, in place of the task's files and setup steps. */
  startFrom?: string;
}

/** What the subject left behind. */
export interface TrialOutput {
  answer: string | null;
  stderr: string | null;
  exitCode: number | null;
  /** The subject's own time, without setup or judging. */
  durationMs: number | null;
  warnings: string[];
  /** No attempt follows this one, whatever its outcome. */
  isFinal?: boolean;
}

export type TrialEnding =
  | (TrialOutput & { kind: 'judged'; verdicts: Verdict[]; reward?: number })
  | (TrialOutput & { kind: 'errored'; error: string })
  | { kind: 'lost' | 'handedBack'; error: string };
