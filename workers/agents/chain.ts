import { linkPrompt, linksOf, type LinkedAgent } from '$lib/domain/chains';
import { addKnown } from '$lib/domain/usage';
import type { AgentContent } from '$lib/protocol/subjects';
import type { TrialOutput, TrialWork } from '$lib/protocol/trial-work';
import { describeFailure } from '../machines/endings';
import { placeFiles } from '../machines/file-tree';
import { TrialError } from '../machines/machine';
import type { Trial } from '../trial-context';
import { ChainEvents } from './chain-events';

type Link = LinkedAgent<AgentContent>;

/** The chain's variables come with the values of all its links' secrets. */
function subjectOf({ subject: chain }: TrialWork, { key, content }: Link): TrialWork['subject'] {
  const given = Object.entries(chain.env);
  const shared = given.filter(([name]) => !chain.secrets.includes(name));
  const allowed = given.filter(([name]) => content.secrets.includes(name));
  return {
    ...content,
    key,
    env: Object.fromEntries([...shared, ...Object.entries(content.env), ...allowed]),
  };
}

/** At its turn, so that links may use the same path. The machine copies them, since the workspace may be hostile by now. */
async function bringFiles({ work, workspace, uploads, signal }: Trial, { content }: Link): Promise<void> {
  if (content.files.length === 0) return;
  const folder = workspace.sideFolder('link', '/link');
  await placeFiles(content.files, folder, uploads, signal);
  const script = [
    `(cd "$CROSSRUN_LINK" && find . -type f -exec sh -c 'cd "$0" && rm -f "$@"' "$OLDPWD" {} +)`,
    'cp -R "$CROSSRUN_LINK"/. .',
  ].join(' && ');
  const finished = await workspace.run({ script, shown: { CROSSRUN_LINK: folder } }, signal);
  if (finished.exitCode !== 0)
    throw new TrialError(describeFailure('Placing its files', finished, work.machine));
}

/** Runs the links in turn. The last one that ran gives the answer and the exit code. */
export async function runChain(trial: Trial, runAgent: (link: Trial) => Promise<void>): Promise<void> {
  const { work, ports, signal, output } = trial;
  const links = linksOf(work.subject);
  const events = new ChainEvents(ports.report);
  let answer: string | undefined;

  for (const link of links) {
    const { index } = link;
    const name = `Link ${index + 1} of ${links.length}, "${link.key}"`;
    const prompt = linkPrompt(link, work.task.prompt, answer);
    const own: TrialOutput = { answer: null, stderr: null, exitCode: null, durationMs: null, warnings: [] };
    const { report, end } = await events.begin(index + 1, link, prompt);
    try {
      if (index > 0) await bringFiles(trial, link);
      await runAgent({
        ...trial,
        work: { ...work, task: { ...work.task, prompt }, subject: subjectOf(work, link) },
        ports: { ...ports, report },
        output: own,
      });
    } catch (error) {
      // At the time limit, a library may have wrapped the signal's reason.
      const cause: unknown = error instanceof TrialError ? error : signal.reason;
      if (!(cause instanceof TrialError)) throw error;
      await end('error', cause.message);
      throw new TrialError(`${name}: ${cause.message}`);
    } finally {
      const warnings = [...output.warnings, ...own.warnings.map((warning) => `${name}: ${warning}`)];
      Object.assign(output, own, { warnings, durationMs: addKnown(output.durationMs, own.durationMs) });
    }
    // Or the answer could hand a secret to a link that is not allowed it.
    answer = ports.masker.text(own.answer ?? '');
    const usage = await end(own.exitCode ? 'error' : 'ok', answer);
    if (usage.inputTokens !== null && usage.costUsd === null)
      output.warnings.push(`${name} used tokens at an unknown price, so the trial’s cost leaves it out.`);
    if (own.exitCode)
      return void output.warnings.push(`${name} exited with ${own.exitCode}, which ended the chain.`);
  }
}
