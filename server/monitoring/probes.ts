import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { HTTPException } from 'hono/http-exception';
import { isRefusal } from '$lib/domain/refusal';
import type { App } from '$lib/server/platform/app';
import type { Scrape } from './metrics';
import { requireReady } from './readiness';

/** What an operator's tools ask of either role. Without a token to guard them, there are no metrics. */
export function probeRoutes(app: App, scrape?: Scrape): Hono {
  const { metricsToken: token } = app.config;
  const probes = new Hono().get('/healthz', async (context) => {
    await requireReady(app);
    return context.json({ ok: true });
  });
  if (token && scrape) probes.get('/metrics', bearerAuth({ token }), scrape);
  return probes.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (isRefusal(error)) return context.json({ error }, 503);
    app.log.error(error);
    return context.body(null, 500);
  });
}
