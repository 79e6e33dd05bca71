// Counts, reasons and errors, as a player reads them.

export function counted(count: number, what: string): string {
  return `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
