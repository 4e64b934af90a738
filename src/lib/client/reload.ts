import { invalidate, invalidateAll } from '$app/navigation';
import { navigating } from '$app/state';

/**
 * For news that comes unasked: runs the page's `load` functions again, or those that depend on `resource`. It waits
 * for a navigation that is under way, whose place it would take.
 */
export async function reloadPage(resource?: string): Promise<void> {
  while (navigating.complete) {
    const { complete } = navigating;
    await complete.catch(() => {});
    if (navigating.complete === complete) break;
  }
  return resource ? invalidate(resource) : invalidateAll();
}
