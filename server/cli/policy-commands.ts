import type { Command } from 'commander';
import { describeRules } from '$lib/domain/policy';
import type { Policy } from '$lib/protocol/policy';
import { answer, clockTime, numeric, subcommand, type JsonOption } from './answer';
import { factLines } from './revision-commands';
import { oneLine } from './table';

type Given<T> = T | false | undefined;

interface Rules extends JsonOption {
  agents?: string[];
  models?: string[];
  machines?: string[];
  maxRuns: Given<number>;
  maxSpend: Given<number>;
}

const names = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').filter((name) => name.trim()),
];
const list = (given?: string[]): string[] | null | undefined => (given?.includes('*') ? null : given);
const rule = <T>(given: Given<T>): T | null | undefined => (given === false ? null : given);

function shown({ rules, version, changedBy, changedAt }: Policy): string {
  if (!changedAt) return 'No policy is set, so everything is allowed.';
  return `${factLines(describeRules(rules))}\n\n${oneLine(`Version ${version}, set by ${changedBy}`)} on ${clockTime(changedAt)}.`;
}

export function addPolicyCommands(group: Command): void {
  subcommand(group, 'show', 'print what this project may launch').action((options: JsonOption) =>
    answer(options, (api) => api('GET /policy', {}), shown),
  );

  subcommand(group, 'set', 'change the rules that are named, as an admin')
    .option(
      '--agents <names>',
      "allow only these, comma-separated; a name may end in *, and '*' allows any",
      names,
    )
    .option('--models <names>', 'allow only these, such as openai/*', names)
    .option('--machines <names>', 'allow only these', names)
    .option('--max-runs <count>', 'the most runs in one launch', numeric)
    .option('--no-max-runs', 'lift that ceiling')
    .option('--max-spend <dollars>', 'the highest spend cap', numeric)
    .option('--no-max-spend', 'lift that ceiling')
    .action(({ json, agents, models, machines, maxRuns, maxSpend }: Rules) =>
      answer(
        { json },
        (api) =>
          api('PATCH /policy', {
            subjects: list(agents),
            models: list(models),
            machines: list(machines),
            maxRuns: rule(maxRuns),
            maxSpendUsd: rule(maxSpend),
          }),
        shown,
      ),
    );
}
