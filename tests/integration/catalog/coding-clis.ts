import { expect, test } from 'vitest';
import { PROVIDER_KEY } from '../../support/provider';
import type { Lab } from './lab';

const line = (record: object) => `echo '${JSON.stringify({ session_id: 's', ...record })}'`;
const turn = (id: string, tokens: number, content: object) =>
  line({
    type: 'assistant',
    message: { id, content: [content], usage: { input_tokens: tokens, output_tokens: 1 } },
  });

/** A script in the place of Claude Code, which prints its format. real-clis.test.ts runs the programs themselves. */
const standIn = (...lines: string[]) => ({
  cli: 'claude-code',
  model: 'anthropic/claude-sonnet-4-5',
  env: { PATH: `bin:${process.env.PATH}` },
  files: [{ path: 'bin/claude', executable: true, content: ['#!/bin/sh', ...lines].join('\n') }],
});

export function codingCliTests(lab: Lab) {
  test('spans and spend show while it runs, and it reaches its provider without the key', async () => {
    let release!: (value?: unknown) => void;
    const hold = new Promise((resolve) => (release = resolve));
    // The request names another model, and is sent on for the agent's.
    const asked = lab.provider.script('claude-sonnet-4-5', () => ({ text: 'Go on.', hold }));
    const request = `fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body: JSON.stringify({ model: "another", messages: [] }) }).then((r) => r.text())`;
    const agent = standIn(
      turn('m1', 150_000, { type: 'tool_use', id: 'c1', name: 'Bash', input: { command: 'ls' } }),
      `node -e '${request}'`,
      `{ cat; echo; env; printf '<%s>' "$@"; } > seen.txt`,
      line({
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: 'c1', content: 'a.txt' }] },
      }),
      turn('m2', 150_000, { type: 'text', text: 'Done.' }),
      line({
        type: 'result',
        result: 'Done.',
        total_cost_usd: 99,
        usage: { input_tokens: 600_000, output_tokens: 1_000 },
      }),
    );
    const rubric = [
      { key: 'prompt', file: 'seen.txt', contains: 'Say hello.' },
      {
        key: 'args',
        file: 'seen.txt',
        contains: `<claude-sonnet-4-5><--disallowedTools=WebSearch><it's $HOME>`,
      },
      { key: 'no key', command: `! grep -q ${PROVIDER_KEY} seen.txt` },
    ];
    const { read, settled } = await lab.launch({ ...agent, args: [`it's $HOME`] }, { rubric });

    await expect.poll(read).toMatchObject({
      run: { status: 'running', inputTokens: 150_000, costUsd: 0.450015 },
      spans: [{ name: 'user' }, { name: 'assistant' }, { name: 'Bash', status: 'running' }],
    });
    release();
    const { trial, spans } = await settled();
    expect(asked).toHaveLength(1);
    // No single request was large enough for the dearer tier, though their sum is.
    expect(trial).toMatchObject({ status: 'passed', answer: 'Done.', inputTokens: 600_000, costUsd: 1.815 });
    expect(spans[2]).toMatchObject({ status: 'ok', outputPreview: 'a.txt' });
  });

  test.each([
    ['claude-code', 'claude', 'anthropic', '/v1/messages'],
    ['codex', 'codex', 'openai', '/responses'],
    ['gemini-cli', 'gemini', 'google', '/v1beta/models/any:streamGenerateContent'],
    ['opencode', 'opencode', 'openai-compatible', '/chat/completions'],
  ])('what a command under %s spends through the proxy is counted', async (cli, program, provider, path) => {
    const model = `spent-${program}`;
    lab.provider.script(model, () => ({ text: 'Hi.', usage: { fresh: 700, cacheRead: 300, output: 50 } }));
    const { id } = (await lab.api('GET /connections', {})).items.find(({ key }) => key === provider)!;
    await lab.api('PATCH /connections/:id', {
      id,
      prices: [{ model, input: 1000, output: 2000, cacheRead: 0 }],
    });
    const body = `JSON.stringify({ messages: [], input: [], contents: [], stream: true })`;
    const ask = `fetch(process.env.CROSSRUN_MODEL_URL + "${path}", { method: "POST", body: ${body} }).then((r) => r.text())`;
    const agent = standIn(`node -e '${ask}.then(() => ${ask})'`);
    const files = [{ ...agent.files[0], path: `bin/${program}` }];
    const { trial } = await lab.run({ ...agent, cli, model: `${provider}/${model}`, files });
    expect(trial).toMatchObject({ inputTokens: 2000, cachedTokens: 600, outputTokens: 100, costUsd: 1.6 });
  });

  test.each([
    [
      line({ type: 'result', is_error: true, result: 'Out of credit.' }),
      'ended with an error: Out of credit.',
    ],
    ['echo "unknown option" >&2; exit 2', 'Claude Code exited with code 2.\nunknown option'],
    ['echo "Please log in."', 'ended without taking a turn.\nPlease log in.'],
  ])('its own failure errors the trial: %s', async (script, words) => {
    const { trial } = await lab.run(standIn(script));
    expect(trial).toMatchObject({ status: 'errored', error: expect.stringContaining(words) });
  });

  test('one that is not installed is named, with the remedy', async () => {
    const { trial } = await lab.run({ cli: 'codex', model: 'openai/gpt-5', env: { PATH: '/nowhere' } });
    expect(trial.error).toMatch(/^Codex CLI is not installed on this machine.*npm install -g @openai\/codex/);
  });
}
