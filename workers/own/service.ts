import type { ServiceWorkflow } from '$lib/protocol/subjects';
import { askService } from '$lib/server/services/ask';
import { wordOfService } from '$lib/server/services/word';
import type { Trial } from '../trial-context';
import { runOutside } from './outside';

export function runServiceWorkflow(trial: Trial, service: ServiceWorkflow): Promise<void> {
  const { app } = trial.ports;
  return runOutside(trial, {
    name: `the service "${service.connection}"`,
    address: 'service',
    service,
    word: ({ id }) => wordOfService(app, id, trial.signal),
    // Not awaited, so that a slow service holds no slot. The workers ask again until it has answered.
    stop: (id) => void askService(app, id).catch((error: unknown) => app.log.warn(error)),
  });
}
