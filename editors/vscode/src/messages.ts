// Wording that notifications share.

/** Returns an error's message. A notification would make `[a](command:b)` in it a link. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll('](', ']\u200b(');
}
