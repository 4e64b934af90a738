/** Where a server gives anyone the JSON Schema of experiment files: editors send no token. */
export const SCHEMA_PATH = '/api/schemas/experiment.json';

/** The first line of a YAML file, which gives an editor completion and checks in it. */
export const editorLine = (serverUrl: string): string =>
  `# yaml-language-server: $schema=${serverUrl}${SCHEMA_PATH}`;
