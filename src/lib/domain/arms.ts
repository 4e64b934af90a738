import { plural } from './text';

interface Arm {
  state: 'offered' | 'accepted' | 'refused';
  total: number;
}

/** Says what was accepted before what was not, so that a refusal never reads as if nothing ran. */
export function armsSentence(arms: readonly Arm[]): string {
  const inState = (state: Arm['state']): Arm[] => arms.filter((arm) => arm.state === state);
  const [accepted, refused, offered] = [inState('accepted'), inState('refused'), inState('offered')];
  const runs = (some: Arm[]): string =>
    plural(
      some.reduce((sum, { total }) => sum + total, 0),
      'run',
    );
  if (refused.length === arms.length)
    return `${arms.length > 1 ? 'Every' : 'The'} arm was refused, so nothing has run.`;
  return [
    `${accepted.length} of ${plural(arms.length, 'arm')} accepted${accepted.length > 0 ? `, with ${runs(accepted)}` : ''}.`,
    ...(refused.length > 0 ? [`${refused.length} refused, with ${runs(refused)} not started.`] : []),
    ...(offered.length > 0 ? [`${offered.length} not yet answered.`] : []),
  ].join(' ');
}

export function ownerName({ kind, name }: { kind: 'workers' | 'dev' | 'service'; name: string }): string {
  if (kind === 'workers') return name;
  return kind === 'dev' ? `crossrun dev of ${name}` : `Service ${name}`;
}

const ENDINGS = { finished: 'Finished', errored: 'Errored', cancelled: 'Stopped' } as const;

/** An owner says how its subject ended, never whether it passed. */
export function endingName({ kind }: { kind: keyof typeof ENDINGS }): string {
  return ENDINGS[kind];
}
