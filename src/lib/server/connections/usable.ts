import { PROVIDER_NAMES, USE_NAMES, usesOf, type Use } from '$lib/domain/catalog';
import { SERVICE } from '$lib/domain/connections';
import type { ConnectionRow } from './schema';

const WHERE = 'under Settings, Connections';

/** Why the connection with this key cannot serve this use, with the remedy; or null. */
export function connectionProblem(
  key: string,
  row: Pick<ConnectionRow, 'provider' | 'enabled'> | undefined,
  use: Use,
): string | null {
  if (!row) return `This project has no connection "${key}". An admin can add it ${WHERE}.`;
  if (row.provider === SERVICE) return `The connection "${key}" is a workflow service, which has no models.`;
  if (!usesOf(row.provider).includes(use)) {
    return `${USE_NAMES[use]} cannot work with "${key}", whose provider is ${PROVIDER_NAMES[row.provider]}.`;
  }
  if (row.enabled.includes(use)) return null;
  return `The connection "${key}" is not enabled for ${USE_NAMES[use]}. An admin can enable that ${WHERE}.`;
}
