import { TrialError } from '../machines/machine';
import type { Trial } from '../trial-context';
import { runCommandAgent } from './command';

/** Fills `trial.output`. Throws a TrialError when the subject gave no result. */
export async function runSubject(trial: Trial): Promise<void> {
  const { subject } = trial.work;
  const missing = subject.secrets.find((name) => !Object.hasOwn(subject.env, name));
  if (missing) throw new TrialError(`The agent needs the secret ${missing}, which it was not given.`);
  const { command, cli, model, seed } = subject;
  if (subject.service) return (await import('../own/service')).runServiceWorkflow(trial, subject.service);
  if (subject.chain) return (await import('./chain')).runChain(trial, runSubject);
  if (command !== undefined && seed !== undefined)
    return (await import('./simulation')).runSimulation(trial, command, seed);
  if (command !== undefined) return runCommandAgent(trial, command);
  if (model === undefined) return (await import('../own')).runOwnAgent(trial);
  if (cli) return (await import('./clis/agent')).runCodingCli(trial, cli, model);
  return (await import('./models/agent')).runModelAgent(trial, model);
}
