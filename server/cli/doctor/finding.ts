export interface Finding {
  /** `skipped` when there is nothing to check yet. */
  status: 'ok' | 'problem' | 'skipped';
  detail: string;
  /** How to mend a problem, where its detail does not say. */
  remedy?: string;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail });
export const problem = (detail: string, remedy?: string): Finding => ({ status: 'problem', detail, remedy });

export const PATIENCE_SECONDS = 5;

export const causeOf = ({ message, code }: NodeJS.ErrnoException): string => message || (code ?? 'no answer');
