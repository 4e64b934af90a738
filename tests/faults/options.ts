import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: {
    faults: { type: 'string' },
    seed: { type: 'string', default: '1' },
    runs: { type: 'string' },
    only: { type: 'string' },
    'without-lease': { type: 'boolean', default: false },
  },
});

function wholeNumber(name: 'faults' | 'seed' | 'runs', fallback: number) {
  const number = Number(values[name] ?? fallback);
  if (!Number.isInteger(number) || number < 1) throw new Error(`--${name} takes a whole number from 1.`);
  return number;
}

const withoutLease = values['without-lease'];

export const options = {
  withoutLease,
  faults: wholeNumber('faults', withoutLease ? 4 : 200),
  seed: wholeNumber('seed', 1),
  /** In each round. */
  runs: wholeNumber('runs', withoutLease ? 200 : 2_000),
  only: (values.only ?? (withoutLease ? 'freeze-worker,race-cancel' : undefined))?.split(','),
};
