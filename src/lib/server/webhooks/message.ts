import { createHmac, randomBytes } from 'node:crypto';
import { formatMoney, formatRate, formatShare } from '$lib/domain/format';
import { gateResults } from '$lib/domain/gate';
import type { Totals } from '$lib/domain/tally';
import { plural } from '$lib/domain/text';
import type { Experiment } from '$lib/protocol/experiments';

const KEY_PREFIX = 'whsec_';
const ARMS_NAMED = 10;

/** Slack reads `<…>` as a link or a mention. */
function slackText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replace(/\s+/g, ' ');
}

function resultOf({
  passRate,
  firstAttemptRate,
  retriedRuns,
  counts,
  refused,
  total,
  costUsd,
}: Totals): string {
  if (refused > 0 && refused === total) return `${refused} refused`;
  return [
    `${formatRate(passRate)} passed (${formatShare(passRate.passed, passRate.of)})`,
    retriedRuns > 0 && `${formatRate(firstAttemptRate)} on the first attempt`,
    counts.errored > refused && `${counts.errored - refused} errored`,
    refused > 0 && `${refused} refused`,
    counts.cancelled > 0 && `${counts.cancelled} cancelled`,
    costUsd !== null && formatMoney(costUsd),
  ]
    .filter(Boolean)
    .join(', ');
}

/** Slack shows `text` and ignores the rest, which is for programs. */
export function messageOf(experiment: Experiment | null, publicUrl: string): string {
  if (!experiment) return JSON.stringify({ type: 'test', text: 'This is a test message from Crossrun.' });
  const { id, revision } = experiment;
  const url = `${publicUrl}/labs/experiments/${id}${revision > 1 ? `?revision=${revision}` : ''}`;
  const name = revision > 1 ? `${experiment.name}, revision ${revision}` : experiment.name;
  const arms = experiment.arms.length > 1 ? experiment.arms : [];
  const lines = [
    `<${url}|${slackText(name)}> is complete: ${slackText(resultOf(experiment))}.`,
    ...arms.slice(0, ARMS_NAMED).map((arm) => slackText(`• ${arm.agent}: ${resultOf(arm)}`)),
    ...(arms.length > ARMS_NAMED ? [`and ${plural(arms.length - ARMS_NAMED, 'more agent')}`] : []),
    ...gateResults(experiment).map(({ met, evidence }) =>
      slackText(`Gate ${met ? 'passed' : 'failed'}: ${evidence}`),
    ),
  ];
  return JSON.stringify({ type: 'experiment.complete', text: lines.join('\n'), url, experiment });
}

export function newSigningKey(): string {
  return KEY_PREFIX + randomBytes(32).toString('base64');
}

/** The headers of the Standard Webhooks scheme, whose libraries verify them. */
export function signedHeaders(key: string, id: string, body: string, at: Date): Record<string, string> {
  const timestamp = String(Math.floor(at.getTime() / 1000));
  const signature = createHmac('sha256', Buffer.from(key.slice(KEY_PREFIX.length), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}
