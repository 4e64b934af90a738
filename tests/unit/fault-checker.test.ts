import { expect, test } from 'vitest';
import { checkMoves, type Move } from '../faults/checks/moves';

/** Each is `RUN BEFORE AFTER`, in a transaction of its own. */
const check = (...moves: (string | [string, Partial<Move>])[]) =>
  checkMoves(
    moves.map((given, index) => {
      const [words, rest] = typeof given === 'string' ? [given] : given;
      const [runId, before, after] = words.split(' ') as [string, string, string];
      const usual = { experimentId: 'e', atOnce: 2, latestAct: 'launch', startsTrial: after === 'running' };
      return { transaction: String(index), runId, before, after, ...usual, ...rest };
    }),
  );

test('a run may not end twice, or pass without having run', () => {
  expect(check('a queued running', 'a running passed')).toEqual([]);
  expect(check('a queued running', 'a running passed', 'a passed failed')).toHaveLength(1);
  expect(check('a queued running', 'a running passed', 'a running passed')).toHaveLength(1);
  expect(check('a queued passed')).toHaveLength(1);
});

test('only a person reopens a run', () => {
  expect(check('a queued errored', 'a errored queued')).toHaveLength(1);
  expect(check('a queued errored', ['a errored queued', { latestAct: 'retryErrored' }])).toEqual([]);
});

test('At once binds when a trial starts, and not when it is lowered', () => {
  const two = ['a queued running', 'b queued running'];
  expect(check(...two, 'c queued running')).toEqual(['Experiment e ran 3 at once, with 2 allowed']);
  expect(check(...two, ['a running judging', { atOnce: 1 }])).toEqual([]);
  expect(check(...two, 'a running passed', ['c queued running', { atOnce: 1 }])).toHaveLength(1);
});
