import { and, eq } from 'drizzle-orm';
import { linksOf } from '$lib/domain/chains';
import type { TrialWork } from '$lib/protocol/trial-work';
import type { App } from '../platform/app';
import { batches } from '../platform/batches';
import { among } from '../platform/db';
import { hashOf } from '../platform/hash';
import { secretsAskedBy } from './grants';
import { Masker } from './masker';
import { secretGrants } from './schema';
import { openVault } from './vault';

export interface TrialSecrets {
  /** The trial's own: it knows every secret of the project, and takes more. */
  masker: Masker;
  /** What its subject asks for and is allowed. */
  env: Record<string, string>;
  /** What it asks for and is no longer allowed. */
  withheld: string[];
}

/** Asked as each trial starts, so that withdrawing a secret also stops experiments that are under way. */
export function trialSecrets(app: App): (work: TrialWork) => Promise<TrialSecrets> {
  const read = batches(async (projectId, subjects: TrialWork['subject'][]) => {
    const asking = subjects
      .filter((subject) => secretsAskedBy(subject).length > 0)
      .flatMap((subject) => [subject, ...linksOf(subject)].map(({ key }) => key));
    const ofAsking = and(eq(secretGrants.projectId, projectId), among(secretGrants.agent, asking));
    const { values, masker } = await openVault(app, projectId);
    const grants = asking.length > 0 ? await app.db.select().from(secretGrants).where(ofAsking) : [];
    return subjects.map(({ key, ...content }): TrialSecrets => {
      const given: TrialSecrets = { masker: new Masker(masker), env: {}, withheld: [] };
      for (const name of secretsAskedBy(content)) {
        const value = values.get(name);
        // Withdrawing it from a saved agent also reaches the chains that link to that agent.
        const links = linksOf(content).filter((link) => link.version && link.content.secrets.includes(name));
        const allowed = [{ key, content }, ...links].every((holder) => {
          const hash = hashOf(holder.content);
          return grants.some((one) => one.name === name && one.agent === holder.key && one.hash === hash);
        });
        if (allowed && value !== undefined) given.env[name] = value;
        else given.withheld.push(name);
      }
      return given;
    });
  });
  return ({ projectId, subject }) => read(projectId, subject);
}
