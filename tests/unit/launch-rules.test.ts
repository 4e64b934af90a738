import { expect, test } from 'vitest';
import { dollarsOf } from '$lib/components/experiments/dollars';
import { cronOf, recurrenceOf } from '$lib/components/schedules/recurrence';
import { gateResults } from '$lib/domain/gate';
import { totalsOf, type Tally } from '$lib/domain/tally';
import { gate } from '$lib/protocol/launch';
import { firingsAfter, timingIssues } from '$lib/server/schedules/timing';

const judge = (minPassRate: number | string, tally: Tally) =>
  gateResults({ ...totalsOf(tally), gate: gate.parse({ minPassRate }) })[0];

test('a minimum pass rate is a fraction or a percentage', () => {
  const read = (minPassRate: unknown) => gate.safeParse({ minPassRate }).data?.minPassRate;
  expect([0.9, '0.9', '90%', ' 90 %', 90].map(read)).toEqual(Array(5).fill(0.9));
  expect([1, '1%', 0].map(read)).toEqual([1, 0.01, 0]);
  expect([101, -0.1, 'most', '', null].map(read)).toEqual(Array(5).fill(undefined));
});

test('the gate counts first attempts, out of every run', () => {
  expect(judge('90%', { passed: 10, firstEnded: 10, firstPassed: 9 })?.met).toBe(true);
  expect(judge('90%', { passed: 10, firstEnded: 10, firstPassed: 8 })?.met).toBe(false);
  expect(judge('33.3%', { passed: 333, failed: 667, firstEnded: 1000, firstPassed: 333 })?.met).toBe(true);
  expect(judge('90%', { passed: 1, cancelled: 9, firstEnded: 1, firstPassed: 1 })).toMatchObject({
    met: false,
    evidence: expect.stringContaining('9 runs with no result'),
  });
});

test('an agent that refused its runs does not pass the gate on the strength of the others', () => {
  expect(judge('90%', { passed: 2, errored: 2, refused: 2, firstEnded: 2, firstPassed: 2 })).toMatchObject({
    met: false,
    evidence: expect.stringMatching(/2 of 4.*counts 2 runs with no result as not passed/),
  });
});

test('a typed amount is read, or kept as text to be refused', () => {
  expect(['12.5', ' $ 12.50', '12,5', '', '1,500', '$', 'ten'].map(dollarsOf)).toEqual([
    12.5,
    12.5,
    12.5,
    undefined,
    '1,500',
    '$',
    'ten',
  ]);
});

test('the simple recurrences and their cron expressions agree', () => {
  for (const cron of ['0 * * * *', '5 23 * * *', '30 9 * * 1-5', '0 0 * * 0'])
    expect(cronOf(recurrenceOf(cron))).toBe(cron);
  expect(recurrenceOf('*/5 9 * * *').repeat).toBe('custom');
});

test('a daily schedule fires once on the days when the clocks change', async () => {
  const firings = async (cron: string, from: string) => {
    const times = [new Date(from)];
    // Each from just after the one before, as a worker asks.
    while (times.length < 3)
      times.push(
        ...(await firingsAfter({ cron, timeZone: 'America/New_York' }, new Date(+times.at(-1)! + 40))),
      );
    return times.slice(1).map((at) => at.toISOString().slice(5, 16));
  };
  expect(await firings('30 1 * * *', '2027-11-06T12:00Z')).toEqual(['11-07T05:30', '11-08T06:30']);
  expect(await firings('30 2 * * *', '2027-03-13T12:00Z')).toEqual(['03-14T07:30', '03-15T06:30']);
});

test('a timing that is unreadable, random, by the second or never due is refused', async () => {
  const paths = async (cron: string, timeZone = 'UTC') =>
    (await timingIssues({ cron, timeZone })).map(({ path }) => path).join();
  for (const cron of ['', 'daily', '* * * *', '* * * * * *', '61 * * * *', '0 0 30 2 *', 'H 9 * * *'])
    expect(await paths(cron), cron).toBe('cron');
  for (const cron of ['@daily', '0 9 * * mon,THU', '0 0 29 2 *', '0 0 L * *'])
    expect(await paths(cron), cron).toBe('');
  expect(await paths('x', 'Berlin')).toBe('cron,timeZone');
});
