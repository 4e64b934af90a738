import { hash } from 'node:crypto';

const RUNS = '/experiments/^/runs?revision={number}';
const OF_A_RUN = [
  ...['', '/trials', '/metrics', '/history?key=loss', '/steps', '/steps/1', '/captures', '/comments'],
  ...['/details', '/attachments', '/sessions', '/endings'],
].map((part) => `/runs/$${part}`);

/** What there is to read of each item of a list. `$` stands for its id, `^` for its parent's, and `{field}` for a field. */
const BELOW: Record<string, string[]> = {
  '': [
    ...[
      '/me',
      '/account',
      '/members',
      '/tokens',
      '/audit',
      '/secrets',
      '/connections',
      '/webhooks',
      '/deliveries',
    ],
    ...['/tasks', '/agents', '/rubrics', '/assets', '/machines', '/objectives', '/own-agents', '/task-tags'],
    ...['/experiments', '/schedules', '/evaluations', '/comparisons', '/sessions', '/policy'],
  ],
  ...Object.fromEntries(
    ['tasks', 'agents', 'rubrics', 'assets', 'machines', 'objectives'].map((kind) => [
      `/${kind}`,
      [`/${kind}/$`, `/${kind}/$/versions`],
    ]),
  ),
  '/experiments': [
    '',
    '/runs',
    '/overview',
    '/document',
    '/versions',
    '/revisions',
    '/readback',
    '/conflicts',
  ]
    .map((part) => `/experiments/$${part}`)
    .concat('/texts/overview:$/edits'),
  '/experiments/$/revisions': ['/experiments/^/revisions/{number}', RUNS],
  '/experiments/$/runs': OF_A_RUN,
  [RUNS]: OF_A_RUN,
  '/runs/$/trials': ['/trials/$', '/trials/$/spans', '/trials/$/source', '/texts/title:$/edits'],
  '/trials/$/spans': ['/trials/^/spans/{position}'],
  '/runs/$/captures': ['/trees/{tree}'],
  '/trees/{tree}': ['/files/{hash}'],
  '/runs/$/attachments': ['/files/{hash}'],
  '/experiments/$/versions': ['/versions/$', '/versions/$/runs'],
  '/schedules': ['/schedules/$', '/schedules/$/document'],
  '/evaluations': ['/evaluations/$', '/evaluations/$/evidence'],
  '/comparisons': ['/comparisons/$'],
  '/sessions': ['/sessions/$', '/trials/$/spans', '/trials/$/source'],
};

/** These follow from the clock or the server's address, and not from what is stored. */
const UNSTORED = new Set(['nextFirings', 'citation', 'url', 'today']);

export interface Reader {
  url: string;
  token: string;
}

/** A file stands as its hash. Undefined where there is nothing of that kind. */
export async function read({ url, token }: Reader, path: string): Promise<unknown> {
  const answer = await fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
  const bytes = Buffer.from(await answer.arrayBuffer());
  if (answer.status === 404 || answer.status === 409) return undefined;
  if (!answer.ok) throw new Error(`GET ${path} answered ${answer.status}: ${bytes}`);
  if (answer.headers.has('content-disposition')) return { sha256: hash('sha256', bytes) };
  return JSON.parse(bytes.toString(), (key, value) => (UNSTORED.has(key) ? undefined : value));
}

/** Every entity as the API gives it, by path. It fails if some kind of read never had an answer. */
export async function readEverything(reader: Reader) {
  const answers: Record<string, unknown> = {};
  const unanswered = new Set(Object.values(BELOW).flat());
  async function readBelow(parent: string, item: Record<string, string>, parentId = '') {
    for (const pattern of BELOW[parent] ?? []) {
      const path = pattern
        .replace('^', parentId)
        .replace(/\$|\{(\w+)\}/, (_, field = 'id') => item[field] ?? 'none');
      if (path in answers || path === '/files/none') continue;
      const answer = (await read(reader, path)) as Record<string, (typeof item)[]> | undefined;
      if (!answer) continue;
      answers[path] = answer;
      if (answer.items?.length !== 0) unanswered.delete(pattern);
      for (const child of answer.items ?? answer.entries ?? []) await readBelow(pattern, child, item.id);
    }
  }
  await readBelow('', {});
  if (unanswered.size > 0) throw new Error(`Nothing was found at ${[...unanswered].join(', ')}.`);
  return answers;
}
