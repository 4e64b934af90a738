import { addressOf } from '$lib/domain/own-agents';
import { hintDispatch } from '$lib/server/dispatches/hints';
import { wordOfCopies } from '$lib/server/own-agents/word';
import type { Trial } from '../trial-context';
import { runOutside } from './outside';

export function runOwnAgent(trial: Trial): Promise<void> {
  const { projectId, subject } = trial.work;
  const { key } = subject;
  const address = addressOf(key, subject.own?.hash ?? '');
  return runOutside(trial, {
    name: 'crossrun dev',
    address,
    word: (dispatch) => wordOfCopies(trial.ports.app.db, { projectId, key, address }, dispatch),
    stop: () => hintDispatch(trial.ports.app, `owners:${projectId}`),
  });
}
