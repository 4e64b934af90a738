import type { Provider } from '$lib/domain/catalog';
import { SERVICE } from '$lib/domain/connections';
import type { Price } from '$lib/protocol/connections';
import type { App } from '../platform/app';
import { unseal } from '../secrets/cipher';
import type { ConnectionRow } from './schema';

/** A connection with its key in the clear. It never enters a machine. */
export interface Endpoint {
  key: string;
  provider: Provider;
  baseUrl: string;
  apiKey: string | null;
  prices: Price[];
}

export function endpointOf(app: App, row: ConnectionRow): Endpoint {
  const { key, provider, baseUrl, prices, sealedApiKey } = row;
  if (provider === SERVICE) throw new Error(`The connection ${key} has no models`);
  return { key, provider, baseUrl, prices, apiKey: sealedApiKey && unseal(app, sealedApiKey) };
}

export function keyHeaders({ provider, apiKey }: Endpoint): Record<string, string> {
  if (apiKey === null) return {};
  if (provider === 'anthropic') return { 'x-api-key': apiKey };
  return provider === 'google' ? { 'x-goog-api-key': apiKey } : { authorization: `Bearer ${apiKey}` };
}
