import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagesIn } from './packages.js';
import { ROOT } from './run.js';

/** The bundles leave these out, or hold them though no source file names them. */
const EXTERNAL = ['vite', 'esbuild'];
const UNNAMED = ['@sveltejs/adapter-node'];

/** @returns {string[]} */
function importedPackages() {
  const sources = ['src', 'server', 'workers'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(ts|svelte|css)$/.test(file))
      .map((file) => readFileSync(join(ROOT, folder, file), 'utf8')),
  );
  const imports = sources.join('\n').matchAll(/(?:from |import[ (])'((?:@[\w.-]+\/)?\w[\w.-]*)['/]/g);
  return Array.from(imports, ([, name = '']) => name).filter((name) => !EXTERNAL.includes(name));
}

/**
 * @param {string} name
 * @param {string} from The folder of the package that needs it.
 * @returns {string | undefined}
 */
function folderOf(name, from) {
  const folder = join(from, 'node_modules', name);
  if (existsSync(join(ROOT, folder))) return folder;
  return from ? folderOf(name, from.slice(0, Math.max(0, from.lastIndexOf('/node_modules/')))) : undefined;
}

/**
 * The package holds its libraries bundled, so it has to carry their notices itself.
 * @returns {void}
 */
export function writeLicenses() {
  const locked = packagesIn('package-lock.json');
  const folders = new Set(importedPackages().flatMap((name) => folderOf(name, '') ?? []));
  for (const folder of folders) {
    for (const name of Object.keys(locked[folder]?.dependencies ?? {}))
      folders.add(folderOf(name, folder) ?? folder);
  }
  for (const name of UNNAMED) folders.add(`node_modules/${name}`);
  /** @type {Map<string, string[]>} Hundreds share one text, which is given once. */
  const byText = new Map();
  for (const folder of [...folders].sort()) {
    const text = readdirSync(join(ROOT, folder), { withFileTypes: true })
      .filter((file) => file.isFile() && /^(licen[cs]e|notice|copying)/i.test(file.name))
      .map(({ name }) => readFileSync(join(ROOT, folder, name), 'utf8').trim())
      .join('\n\n');
    const { version, license = 'see its text' } = locked[folder] ?? {};
    const heading = `## ${folder.replace(/.*node_modules\//, '')} ${version} (${license})`;
    byText.set(text, [...(byText.get(text) ?? []), heading]);
  }
  const notices = Array.from(byText, ([text, headings]) => `${headings.join('\n')}\n\n${text}`);
  const text = ['# Libraries bundled with Crossrun', ...notices].join('\n\n');
  writeFileSync(join(ROOT, 'build/THIRD-PARTY-LICENSES.md'), `${text}\n`);
}
