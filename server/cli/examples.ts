import type { Command } from 'commander';

/** What every kind of definition can do. */
function library(group: string, key: string): Record<string, string[]> {
  return {
    [`${group} list`]: ['--tag nightly'],
    [`${group} show`]: [`${key} --at 2`],
    [`${group} versions`]: [key],
    [`${group} save`]: [`${key}.yaml`],
    [`${group} tag`]: [`${key} --add nightly`],
    [`${group} archive`]: [key],
    [`${group} restore`]: [key],
  };
}

/** By command, what follows its name. Capitals stand for ids. */
export const EXAMPLES: Record<string, string[]> = {
  start: ['', '--allow-host'],
  web: [''],
  worker: ['--allow-containers'],
  doctor: ['', '--json'],
  backup: ['crossrun.tar.gz'],
  restore: ['crossrun.tar.gz --replace'],
  run: ['experiment.yaml', 'experiment.yaml --min-pass-rate 90% --junit runs.xml'],
  summary: ['Shouting --after-retries'],
  open: ['', '--print --as ada@example.com'],
  import: ['~/.claude/projects --as session', 'jobs/nightly --experiment Nightly'],
  sync: [''],
  trajectory: ['session.jsonl --json'],
  schema: ['> experiment.schema.json'],
  init: ['', 'experiment.yaml'],
  dev: ['--concurrency 2'],

  'experiments list': ['--status running'],
  'experiments show': ['EXPERIMENT'],
  'experiments document': ['EXPERIMENT > again.yaml'],
  'experiments set': ['EXPERIMENT --concurrency 16 --spend-cap 25'],
  'experiments cancel': ['EXPERIMENT'],
  'experiments pause': ['EXPERIMENT'],
  'experiments resume': ['EXPERIMENT'],
  'experiments retry-errored': ['EXPERIMENT'],
  'experiments retry-refused': ['EXPERIMENT'],
  'experiments start': ['EXPERIMENT'],
  'experiments revisions': ['EXPERIMENT'],
  'experiments revision': ['EXPERIMENT 2 --against 1'],
  'experiments readback': ['EXPERIMENT --no-ask'],
  'experiments conflicts': ['EXPERIMENT --open'],
  'experiments resolve': ['CONFLICT --stands reported --note "The log agrees"'],
  'experiments export': ['EXPERIMENT -o runs.csv'],
  'experiments delete': ['EXPERIMENT'],

  'schedules list': [''],
  'schedules show': ['SCHEDULE'],
  'schedules create': ['experiment.yaml --cron "0 9 * * 1-5"'],
  'schedules set': ['SCHEDULE --time-zone Europe/Berlin'],
  'schedules pause': ['SCHEDULE'],
  'schedules resume': ['SCHEDULE'],
  'schedules launch': ['SCHEDULE'],
  'schedules delete': ['SCHEDULE'],

  'versions create': ['EXPERIMENT --label "Table 2" --agent upper'],
  'versions list': ['EXPERIMENT'],
  'versions show': ['VERSION --cite bibtex'],
  'versions export': ['VERSION -o report.html'],
  'versions diff': ['VERSION LATER_VERSION'],
  'versions delete': ['VERSION'],

  ...library('tasks', 'hello'),
  'tasks import': ['tasks.csv --key id --prompt question --expected answer'],
  ...library('agents', 'upper'),
  ...library('workflows', 'review'),
  'workflows update': ['review'],
  ...library('simulations', 'market'),
  'simulations reseal': ['market'],
  ...library('rubrics', 'exact'),
  'rubrics try': ['exact RUN'],
  ...library('assets', 'corpus'),
  'assets upload': ['corpus data/corpus'],
  ...library('machines', 'roomy'),
  ...library('objectives', 'loud'),

  evaluate: ['EXPERIMENT --objective loud', '--predict guess.csv --objective loud'],
  'evaluations list': [''],
  'evaluations show': ['EVALUATION'],
  'evaluations evidence': ['EVALUATION --limit all'],
  'evaluations cancel': ['EVALUATION'],
  'comparisons create': ['EVALUATION OTHER_EVALUATION:upper --name Finalists'],
  'comparisons list': [''],
  'comparisons show': ['COMPARISON'],
  'comparisons delete': ['COMPARISON'],
  history: ['agent upper'],

  'connections list': [''],
  'connections add': [
    'anthropic --key-from ANTHROPIC_API_KEY',
    'openai-compatible --name ollama --base-url http://localhost:11434/v1',
  ],
  'connections edit': ['ollama --price qwen3=0,0'],
  'connections test': ['anthropic'],
  'connections remove': ['ollama'],
  'secrets list': [''],
  'secrets set': ['API_KEY < key.txt'],
  'secrets allow': ['API_KEY upper 3'],
  'secrets withdraw': ['API_KEY upper'],
  'secrets delete': ['API_KEY'],
  'webhooks list': [''],
  'webhooks add': ['https://hooks.example.com/crossrun --name Team'],
  'webhooks test': ['WEBHOOK'],
  'webhooks deliveries': ['--limit 10'],
  'webhooks delete': ['WEBHOOK'],

  'workers list': [''],
  'workers why': ['RUN'],
  'policy show': [''],
  'policy set': ['--models "openai/*" --max-runs 500 --max-spend 50'],
  'members list': [''],
  'members role': ['ada@example.com admin'],
  'members remove': ['ada@example.com'],
  'invite create': ['"For Ada" --role viewer --days 2'],
  'invite list': [''],
  'invite revoke': ['INVITATION'],
  'tokens list': [''],
  'tokens create': ['CI --role member'],
  'tokens revoke': ['TOKEN_ID'],
  'projects list': [''],
  'projects create': ['Research'],
  'projects rename': ['"Agent research"'],
  audit: ['token --limit 20'],
  help: ['tasks import'],
};

const FIRST_STEPS = ['start', 'init experiment.yaml', 'run experiment.yaml'];

export function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}`.trim() : '';
}

/** Whole command lines. A group shows one for each of its commands. */
export function examplesOf(command: Command): string[] {
  if (!command.parent) return FIRST_STEPS.map((words) => `crossrun ${words}`);
  if (command.commands.length > 0) return command.commands.flatMap((inner) => examplesOf(inner).slice(0, 1));
  const path = pathOf(command);
  return (EXAMPLES[path] ?? []).map((words) => `crossrun ${path} ${words}`.trim());
}
