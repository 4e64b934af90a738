import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packagePath } from '$lib/server/platform/package-path';
import { claudeSession, EXCHANGES, HARBOR_JOB, inspectLog } from '../fixtures/transcripts';
import { verdict } from '../support/provider';
import type { Reader } from './reader';

/** What a page takes for granted that its reader has, and what must have come of following it. */
interface Belongings {
  files?: Record<string, string | Buffer>;
  /** In place of the usual tasks or agents. */
  experiment?: Record<string, unknown>;
  before?: (reader: Reader) => unknown;
  after?: (reader: Reader) => unknown;
}

const upper = { key: 'upper', command: 'tr a-z A-Z' };
const nightly = {
  name: 'Nightly',
  tasks: [{ key: 'hello', prompt: 'hello', expected: 'HELLO' }],
  agents: [upper],
  rubric: [{ key: 'exact', equals: '{{expected}}' }],
};
const NIGHTLY = JSON.stringify(nightly);
const SESSION = claudeSession('manual', EXCHANGES);
const PYTHON_AGENT = 'print(input().upper())';

const TRACED_AGENT = `
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
provider.getTracer('manual').startSpan('traced').end();
await provider.shutdown();
`;

const launched = (reader: Reader) => reader.launch({ name: 'Nightly' });

const copied = (folder: string, to: string) => (reader: Reader) =>
  cpSync(packagePath(folder), join(reader.folder, to), { recursive: true });

async function connected({ api, provider }: Reader) {
  for (const name of ['anthropic', 'openai'] as const)
    await api('POST /connections', provider.connection(name));
  for (const model of ['gpt-5', 'claude-haiku-4-5', 'claude-sonnet-4-5'])
    provider.script(model, () => verdict(true));
}

async function hasRuns({ api }: Reader, count: number) {
  const { items } = await api('GET /experiments', {});
  expect(items.reduce((sum, { counts }) => sum + counts.passed + counts.failed + counts.errored, 0)).toBe(
    count,
  );
}

export const BELONGINGS: Record<string, Belongings> = {
  'docs/agents.md': { files: { 'agent.py': PYTHON_AGENT } },
  'docs/api.md': { before: launched },
  'docs/cli.md': { files: { 'experiment.yaml': NIGHTLY } },
  'docs/experiments.md': { files: { 'nightly.yaml': NIGHTLY } },
  'docs/imports.md': {
    files: {
      '../.claude/projects/shop/manual.jsonl': SESSION,
      'session.jsonl': SESSION,
      'logs/arithmetic.json': inspectLog(['C']),
      'traced-agent.mjs': TRACED_AGENT,
      ...Object.fromEntries(Object.entries(HARBOR_JOB).map(([path, text]) => [`jobs/${path}`, text])),
    },
    // Three Harbor trials, a sample and a trace.
    after: (reader) => hasRuns(reader, 5),
  },
  'docs/judging.md': {
    files: { 'test.sh': 'test -s report.md' },
    experiment: {
      tasks: [{ key: 'sum', prompt: '9 + 9', expected: '18', fields: { city: 'Oslo', test: 'assert 18' } }],
      agents: [
        { key: 'able', command: 'echo oslo > report.md; echo done > out.txt; echo 18', files: ['test.sh'] },
      ],
    },
    before: connected,
  },
  'docs/models.md': { before: connected },
  'docs/monitoring.md': { before: launched },
  'docs/own-agents.md': {
    files: {
      'solver.ts': 'export const solve = async (prompt: string, _: object) => prompt.toUpperCase();',
      'agent.py': PYTHON_AGENT,
    },
  },
  'docs/results.md': { files: { 'experiment.yaml': NIGHTLY }, before: launched },
  'docs/revisions.md': { files: { 'nightly.yaml': NIGHTLY }, before: launched },
  'docs/tasks.md': {
    files: {
      'notes.md': 'Notes',
      'checkout/install.sh': 'touch repo/installed',
      'checkout/test.sh': 'test -e installed',
      'questions.xlsx': readFileSync(packagePath('tests/fixtures/tasks.xlsx')),
    },
    before: (reader) => reader.type('crossrun assets upload repository checkout'),
  },
  'docs/tracking.md': {
    files: { 'package.json': '{}', 'lightning_logs/version_0/metrics.csv': 'step,loss\n0,1\n1,0.5\n' },
    after: (reader) => hasRuns(reader, 2),
  },
  'docs/versions.md': {
    experiment: { agents: ['mini', 'nano'].map((key) => ({ ...upper, key })) },
    before: launched,
    async after({ api, filled, printed }) {
      const { hash } = await api('GET /versions/:id', { id: await filled('VERSION') });
      expect(printed, 'what shasum prints').toContain(`${hash}  -`);
    },
  },
  'docs/workflows.md': {
    files: { 'format.sh': '#!/bin/sh\ncat', 'simulate.mjs': 'console.log(process.env.CROSSRUN_SEED)' },
    async before(reader) {
      copied('examples', 'examples')(reader);
      for (const key of ['drafter', 'reviewer'])
        await reader.api('POST /agents', { key, content: { command: 'cat' } });
      const { hash, size } = await reader.api('POST /files', { body: '1' });
      const files = [{ path: 'table.csv', hash, size }];
      for (const key of ['roads', 'counts']) await reader.api('POST /assets', { key, content: { files } });
    },
  },
  'examples/study/README.md': {
    before: copied('examples/study', '.'),
    after({ printed }) {
      expect(printed).toMatch(/Pass rate +12 of 12/);
      expect(printed).toMatch(/1 +tidy-first.*100%.*passed\n2 +nearest.*25%.*failed/);
    },
  },
};
