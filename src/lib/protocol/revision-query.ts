import { z } from 'zod';
import { byId, queryNumber } from './operation';

export const revisionNumber = queryNumber.pipe(z.int32().min(1));

/** For every read of an experiment's runs. Without it, the read is of the current revision. */
export const revisionQuery = { revision: revisionNumber.optional() };

export const byRevision = byId.extend(revisionQuery);
export type ByRevision = z.output<typeof byRevision>;
