import type { toast as Sonner } from 'svelte-sonner';
import { messageOf } from './errors';

/** The library loads with the first toast. */
export const toaster = $state({ wanted: false });

let announce: (sonner: typeof Sonner) => void;
const mounted = new Promise<typeof Sonner>((resolve) => (announce = resolve));

export function toasterMounted(sonner: typeof Sonner): void {
  announce(sonner);
}

function show(kind: 'success' | 'error' | 'info', message: string, duration: number): void {
  toaster.wanted = true;
  void mounted.then((sonner) => sonner[kind](message, { duration }));
}

export const toast = {
  info: (message: string): void => show('info', message, 8000),
  success: (message: string): void => show('success', message, 4000),
  error: (error: unknown): void => show('error', messageOf(error), 10_000),
};

/** Runs what a button asked for. A failure becomes a toast, and the result undefined. */
export async function toastFailure<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    toast.error(error);
    return undefined;
  }
}
