import { isDeepStrictEqual } from 'node:util';
import type { Typists } from '../load/typists';
import { loadView, type Viewer } from '../load/viewer';
import { insist } from '../rig/patience';
import type { Stack } from '../rig/stack';

export async function checkViewers({ api }: Stack, viewers: Viewer[]) {
  const violations: string[] = [];
  for (const { view, shown } of viewers) {
    const fresh = new Map((await loadView(api, view))?.parts);
    const part = [...fresh.keys(), ...shown.keys()].find(
      (name) => !isDeepStrictEqual(shown.get(name), fresh.get(name)),
    );
    if (!part) continue;
    const [has, right] = [shown, fresh].map((parts) => JSON.stringify(parts.get(part)));
    violations.push(`A viewer of ${view.stream} shows ${has}, and a fresh load ${right}`);
  }
  return violations;
}

export async function checkText({ api }: Stack, { experimentId: id, typed, replicas }: Typists) {
  const { text } = await insist(() => api('GET /experiments/:id/overview', { id }));
  const violations = typed.refusals.map((refusal) => `A typist was refused: ${refusal}`);
  if ([...text].sort().join() !== [...typed.kept].sort().join())
    violations.push(
      `The text's ${text.length} characters are not the ${typed.kept.size} that were typed and kept`,
    );
  for (const replica of replicas) {
    if (!replica.isSaved) violations.push('A typist has keystrokes that were never acknowledged');
    if (replica.text.toJSON() !== text) violations.push('A typist sees another text than a fresh load');
  }
  return violations;
}
