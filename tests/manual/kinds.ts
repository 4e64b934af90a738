import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { experimentDocument } from '$lib/protocol/launch';
import { createDatabase, testEnv } from '../support/app';
import { startService } from '../support/service';
import { commandsOf, type Block, type Page } from './pages';
import type { Reader } from './reader';

type Use = (reader: Reader, block: Block) => Promise<unknown>;

/** A real webhook message, for an experiment that has just completed. */
async function delivery(reader: Reader) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { id, signingKey } = await reader.api('POST /webhooks', { url });
  const received = once(server, 'request') as Promise<[IncomingMessage, ServerResponse]>;
  try {
    await reader.api('POST /experiments', { ...reader.experiment, name: 'Nightly' } as never);
    const [request, response] = await received;
    const body = await bodyOf(request);
    response.end();
    await reader.api('DELETE /webhooks/:id', { id });
    return { signingKey, headers: request.headers, body };
  } finally {
    server.close();
  }
}

/** By `as=`, or else by language. */
const USES: Record<string, Use> = {
  async sh(reader, block) {
    const settings = await settingsFor(reader, block);
    for (const line of commandsOf(block)) await reader.type(line, settings);
  },

  async yaml(reader, { text }) {
    // Joined as text, so that the block is read as it is written.
    const given = parse(text) ?? {};
    const rest = Object.entries(reader.experiment).filter(([field]) => !(field in given));
    const lines = rest.map(([field, value]) => `${field}: ${JSON.stringify(value)}\n`);
    await reader.launch((await reader.filled(text)) + lines.join(''));
  },

  async js(reader, { text }) {
    reader.write('block.mjs', await reader.filled(text));
    expect((await reader.type('node block.mjs')).stderr).toBe('');
  },

  async agent(reader, { language, text }) {
    const command = `${language === 'python' ? 'python3' : 'sh'} block`;
    const files = [{ path: 'block', content: text }];
    const [trial] = await reader.launch({ agents: [{ key: 'block', command, files }] });
    expect(trial!.warnings).toEqual([]);
    expect((await reader.api('GET /runs/:id/steps', { id: trial!.runId })).items).not.toEqual([]);
  },

  async 'agents-file'(reader, { text }) {
    await reader.stop();
    reader.write('crossrun.agents.ts', text);
    await reader.type('crossrun dev &');
    const { items } = await reader.api('GET /agents', {});
    const agents = items.map(({ key }) => key).filter((key) => text.includes(key));
    await reader.launch({ agents });
  },

  async task(reader, { text }) {
    const task = { key: 'block', prompt: 'done', ...parse(text) };
    reader.write('task.yaml', JSON.stringify(task));
    await reader.type('crossrun tasks save task.yaml');
    const [trial] = await reader.launch({ tasks: [task.key] });
    expect(trial!.score).toBe(100);
  },

  async machine(reader, { text }) {
    reader.write('machine.yaml', `key: block\n${text}`);
    await reader.type('crossrun machines save machine.yaml');
    await reader.launch({ machine: 'block' });
  },

  async prediction(reader, { text }) {
    const predicted = JSON.parse(text);
    const measures = Object.keys(predicted).map((key) => ({ key, direction: 'higher' as const }));
    await reader.api('POST /objectives', { key: 'block', content: { goal: 'Predict', measures } });
    const files = [{ path: 'block', content: text }];
    await reader.launch({ agents: [{ key: 'block', command: 'cat block', files, seed: 1 }] });
    const { stdout } = await reader.type('crossrun evaluate EXPERIMENT --simulated --objective block --json');
    const scores = Object.values(predicted).map((value) => ({ value }));
    expect(JSON.parse(stdout).subjects).toMatchObject([{ scores }]);
  },

  async 'service-report'(reader, { text }) {
    const report = JSON.parse(text);
    const service = await startService();
    service.start = (run) => Object.assign(run, report);
    await service.connect(reader.api, 'block');
    const agents = [{ key: 'served', service: { connection: 'block', workflow: 'shout', version: '1' } }];
    const [trial] = await reader.launch({ agents }).finally(service.close);
    expect(trial).toMatchObject({ answer: report.ending.answer, warnings: [] });
  },

  async 'webhook-message'(reader, { text }) {
    const real = JSON.parse((await delivery(reader)).body);
    const shown = JSON.parse((await reader.filled(text)).replace(/\bID\b/g, real.experiment.id));
    const withoutFigures = (line: string) => line.replace(/\d+/g, 'N');
    expect(Object.keys(real)).toEqual(Object.keys(shown));
    expect({ ...real, text: withoutFigures(real.text) }).toMatchObject({
      ...shown,
      text: withoutFigures(shown.text),
    });
  },

  async 'webhook-check'(reader, { text }) {
    const { signingKey, headers, body } = await delivery(reader);
    const calls = [body, `${body} `].map(
      (sent) => `isGenuine(...${JSON.stringify([signingKey, headers, sent])})`,
    );
    reader.write('check.mjs', `${text}console.log([${calls.join()}].join());`);
    expect((await reader.type('node check.mjs')).stdout).toBe('true,false\n');
  },
};

async function settingsFor({ instance }: Reader, { on }: Block) {
  if (on === 'server') return instance.env;
  if (on === 'new-server') return { ...(await testEnv()), DATABASE_URL: await createDatabase('template0') };
  expect(on, 'on= is server or new-server').toBeUndefined();
}

/** Another program's YAML need only parse. */
function checkYaml(reader: Reader, { text }: Block) {
  const given = parse(text);
  if (Object.keys(given).some((field) => field in experimentDocument.shape))
    experimentDocument.parse({ ...reader.experiment, ...given });
}

async function follow(reader: Reader, block: Block, later: Block[]) {
  const { file, language } = block;
  if (block['not-run']) return language === 'yaml' && checkYaml(reader, block);
  if (file) {
    const isUsed = later.some((other) => !other['not-run'] && other.text.includes(file));
    expect(isUsed, `a later block uses ${file}`).toBe(true);
    return reader.write(file, block.text);
  }
  const use = USES[block.as ?? language];
  if (!use) throw new Error('Nothing runs this block. See "The manual" in docs/development.md.');
  await use(reader, block);
}

/** Does what a page shows, from top to bottom. */
export async function followPage(reader: Reader, { blocks }: Page) {
  for (const [index, block] of blocks.entries()) {
    await follow(reader, block, blocks.slice(index + 1)).catch((error: Error) => {
      throw Object.assign(error, { message: `${block.place}: ${error.message}` });
    });
  }
}
