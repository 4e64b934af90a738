// A workflow service with no dependencies: `node service.mjs`. It keeps its runs in memory.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { PORT = '4800', HOST = '127.0.0.1', SERVICE_KEY } = process.env;
const EVENTS_AT_ONCE = 1000;

/** Each takes the dispatch, a function that reports an event, and a signal, and gives the answer. */
const WORKFLOWS = {
  shout: {
    version: '1',
    description: 'Upper-cases the prompt, word by word.',
    async run({ task }, report, signal) {
      const words = [];
      for (const [step, word] of task.prompt.split(' ').entries()) {
        const start = Date.now();
        await sleep(50, undefined, { signal });
        words.push(word.toUpperCase());
        report({
          type: 'span',
          kind: 'tool',
          name: 'shout',
          input: word,
          output: words[step],
          start,
          end: Date.now(),
        });
        report({ type: 'metrics', step, values: { letters: word.length } });
      }
      report({ type: 'usage', inputTokens: words.length, outputTokens: words.length, costUsd: 0 });
      const answer = words.join(' ');
      return { answer, files: [{ path: 'out.txt', base64: Buffer.from(answer).toString('base64') }] };
    },
  },
};

const runs = new Map();
const GONE = [410, { error: 'No run has this id.' }];

function served({ workflow, version }) {
  return Object.hasOwn(WORKFLOWS, workflow) && WORKFLOWS[workflow].version === version;
}

function start(dispatch) {
  const run = { events: [], ending: null, stop: new AbortController() };
  const began = Date.now();
  const limit = setTimeout(() => run.stop.abort(), dispatch.timeoutSeconds * 1000);
  WORKFLOWS[dispatch.workflow]
    .run(dispatch, (event) => run.events.push(event), run.stop.signal)
    .then(
      (result) => ({ kind: 'finished', durationMs: Date.now() - began, ...result }),
      (error) => ({
        kind: 'errored',
        error: run.stop.signal.aborted ? 'It ran out of time.' : error.message,
      }),
    )
    .then((ending) => {
      clearTimeout(limit);
      run.ending ??= ending;
    });
  return run;
}

/** The ending goes only with the last of the events. */
function reportOf({ events, ending }, after) {
  const end = after + EVENTS_AT_ONCE;
  return [200, { events: events.slice(after, end), ending: end >= events.length ? ending : null }];
}

function answer(method, url, body) {
  const [, kind, id, act] = url.pathname.split('/');
  const after = Number(url.searchParams.get('after'));
  const run = runs.get(id);
  const stale = `Version ${body.version} of ${body.workflow} is not served here.`;
  switch ([method, kind, act].filter(Boolean).join(' ')) {
    case 'GET workflows': {
      const workflows = Object.entries(WORKFLOWS);
      return [
        200,
        { workflows: workflows.map(([name, { version, description }]) => ({ name, version, description })) },
      ];
    }
    case 'PUT arms':
      return [
        200,
        served(body)
          ? { accepted: true }
          : { accepted: false, reason: stale, repair: 'Pin a version that is listed.' },
      ];
    case 'PUT runs':
      if (!run && !served(body)) return [409, { error: stale }];
      // The same id may come again, and must not start anything twice.
      if (!run) runs.set(id, start(body));
      return reportOf(runs.get(id), 0);
    case 'GET runs':
      return run ? reportOf(run, after) : GONE;
    case 'POST runs cancel':
      if (!run) return GONE;
      run.ending ??= { kind: 'cancelled' };
      run.stop.abort();
      return reportOf(run, after);
    case 'POST runs resolve':
      return [200, { stands: 'reported', note: 'The last ending that this service gave is the true one.' }];
    default:
      return [404, { error: 'There is no such call.' }];
  }
}

const server = createServer(async (request, response) => {
  const isAllowed = !SERVICE_KEY || request.headers.authorization === `Bearer ${SERVICE_KEY}`;
  const body = isAllowed && (await json(request).catch(() => ({})));
  const [status, result] = isAllowed
    ? answer(request.method, new URL(`http://service${request.url}`), body ?? {})
    : [401, { error: 'The key is wrong.' }];
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(result));
});
server.listen(Number(PORT), HOST, () => console.log(`Serving on http://${HOST}:${server.address().port}`));
