import { plural } from './text';

const NOUNS = {
  method: 'Method',
  rubric: 'Criterion',
  objective: 'Objective',
  agents: 'Agent',
  assets: 'Asset',
  tasks: 'Task',
} as const;

export const REVISION_STATES = { saved: 'Not started', current: 'Current', earlier: 'Earlier' } as const;

export function changeName({ input, key }: { input: keyof typeof NOUNS; key: string | null }): string {
  return key === null ? NOUNS[input] : `${NOUNS[input]} ${key}`;
}

interface Shape {
  tasks: number;
  agents: string[];
  repeats: number;
}

export function describeShape({ tasks, agents, repeats }: Shape): string {
  const shape = `${plural(tasks, 'task')} × ${plural(agents.length, 'agent')}`;
  return repeats > 1 ? `${shape} × ${plural(repeats, 'repeat')}` : shape;
}

interface Pin {
  key: string;
  version: number;
}

interface Pins extends Shape {
  subjects: Pin[];
  attempts: number;
  machine: string;
  rubric: string | null;
  criteria: string[];
  objective: Pin | null;
}

const versioned = ({ key, version }: Pin): string => `${key} (version ${version})`;

/** What a revision pins in words, as pages and the CLI list it. */
export function describePins(pins: Pins): { label: string; text: string }[] {
  const criteria = pins.criteria.join(', ') || 'None';
  return [
    ...(pins.objective ? [{ label: 'Objective', text: versioned(pins.objective) }] : []),
    { label: 'Runs', text: describeShape(pins) },
    { label: 'Agents', text: pins.subjects.map(versioned).join(', ') },
    { label: 'Rubric', text: pins.rubric ? `${pins.rubric}: ${criteria}` : criteria },
    { label: 'Machine', text: pins.machine },
    { label: 'Attempts each', text: String(pins.attempts) },
  ];
}
