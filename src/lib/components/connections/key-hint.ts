import type { Connection } from '$lib/protocol/connections';

export function keyHint(saved: Connection | undefined, baseUrl: string): string {
  if (!saved?.hasApiKey) return 'Encrypted, never shown again, and never given to an agent.';
  return baseUrl === saved.baseUrl
    ? 'Leave it empty to keep the stored key.'
    : 'Another address needs the key again.';
}
