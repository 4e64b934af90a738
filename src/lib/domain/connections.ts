import { PROVIDER_NAMES, PROVIDERS } from './catalog';

export const SERVICE = 'workflow-service';

/** What a connection leads to: a provider of models, or a service that owns workflows. */
export const CONNECTION_KINDS = [...PROVIDERS, SERVICE] as const;
export type ConnectionKind = (typeof CONNECTION_KINDS)[number];

export const CONNECTION_NAMES: Record<ConnectionKind, string> = {
  ...PROVIDER_NAMES,
  [SERVICE]: 'Workflow service',
};
