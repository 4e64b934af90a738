import { openApiDocument } from '$lib/protocol/openapi';
import type { OpenApi, referenceOperations } from '$lib/protocol/reference';
import { version } from '../../../package.json';
import type { Handlers } from '../handler';
import { OTHER_ROUTES } from '../other-routes';

let document: OpenApi | undefined;

export const referenceHandlers: Handlers<typeof referenceOperations> = {
  'GET /openapi.json': () => Promise.resolve((document ??= openApiDocument(version, OTHER_ROUTES))),
};
