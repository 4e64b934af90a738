import { z } from 'zod';
import { SCHEMA_PATH } from '$lib/domain/schema-address';
import { acceptance, passwordSignIn, providerRequest } from '$lib/protocol/access';
import type { OtherRoute } from '$lib/protocol/openapi';
import { id, nothing } from '$lib/protocol/operation';
import { artifactCalls } from './mlflow/artifacts';
import { experimentCalls } from './mlflow/experiments';
import { runCalls } from './mlflow/runs';

const anyObject = z.looseObject({});

const open = (tag: string, summary: string, rest: Partial<OtherRoute>): OtherRoute => ({
  tag,
  summary,
  security: [],
  ...rest,
});
const signingIn = (summary: string, rest: Partial<OtherRoute>): OtherRoute =>
  open('Signing in', summary, rest);

const mlflow = (summary: string): OtherRoute => ({
  tag: 'MLflow',
  summary,
  externalDocs: {
    description: "MLflow's REST API",
    url: 'https://mlflow.org/docs/latest/api_reference/rest-api.html',
  },
});

const trackingRoutes = Object.keys({ ...experimentCalls, ...runCalls, ...artifactCalls }).map(
  (call): [string, OtherRoute] => [
    call.replace(' ', ' /api/2.0/mlflow'),
    mlflow(`MLflow's ${call.split(/[ /]+/).slice(1).join(': ').replaceAll('-', ' ')}`),
  ],
);

/** What the host answers outside /api/v1, for the OpenAPI document. A test holds it to the router. */
export const OTHER_ROUTES: Record<string, OtherRoute> = {
  'GET /healthz': open('Server', 'Answer 200 once work can be taken', {
    output: z.object({ ok: z.boolean() }),
  }),
  [`GET ${SCHEMA_PATH}`]: open('Server', 'Get the JSON Schema of experiment files', { output: anyObject }),

  'GET /api/auth/options': signingIn('Name the identity provider, if there is one', {
    output: z.object({ provider: z.string().nullable() }),
  }),
  'GET /api/auth/link/:secret': signingIn('Sign a browser in with a one-time link', { status: 302 }),
  'POST /api/auth/sign-in': signingIn("Sign in with a password, from Crossrun's own pages", {
    input: passwordSignIn,
    output: nothing,
  }),
  'POST /api/auth/sign-out': signingIn("End the browser's sign-in", { output: nothing }),
  'GET /api/auth/invitations/:secret': signingIn('Preview an invitation', { output: anyObject }),
  'POST /api/auth/invitations/:secret': signingIn('Accept an invitation', {
    input: acceptance,
    output: z.object({ projectId: id }),
  }),
  'POST /api/auth/oidc': signingIn('Begin a sign-in through the identity provider', {
    input: providerRequest,
    output: z.object({ url: z.string() }),
  }),
  'GET /api/auth/oidc/callback': signingIn("Take the identity provider's answer", {
    input: z.object({ state: z.string(), code: z.string().optional() }),
    status: 302,
  }),

  ...Object.fromEntries(trackingRoutes),
  'GET /api/2.0/mlflow-artifacts/artifacts': mlflow('List artifacts'),
  'GET /api/2.0/mlflow-artifacts/artifacts/:place': mlflow('Download an artifact'),
  'PUT /api/2.0/mlflow-artifacts/artifacts/:place': mlflow('Upload an artifact'),
  'DELETE /api/2.0/mlflow-artifacts/artifacts/:place': mlflow('Delete artifacts'),

  'POST /v1/traces': {
    tag: 'OpenTelemetry',
    summary: 'Export traces, as Protocol Buffers or JSON',
    externalDocs: { description: 'OTLP/HTTP', url: 'https://opentelemetry.io/docs/specs/otlp/#otlphttp' },
  },
};
