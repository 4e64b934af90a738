import { openApiDocument } from '$lib/protocol/openapi';
import type { referenceOperations } from '$lib/protocol/reference';
import { version } from '../../../package.json';
import type { Handlers } from '../handler';
import { OTHER_ROUTES } from '../other-routes';

export const referenceHandlers: Handlers<typeof referenceOperations> = {
  'GET /openapi.json': () => Promise.resolve(openApiDocument(version, OTHER_ROUTES)),
};
