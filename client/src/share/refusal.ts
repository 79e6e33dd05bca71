const REASONS = {
  missing: "There is no share code in that. One starts with “RLoom”.",
  short: "That share code is cut short. Ask for the whole of it.",
  damaged: "That share code is damaged. Ask for it again.",
  newer: "That share code was made by a newer Runeloom.",
  large: "That is more than a share code may hold.",
};

/** Why a code can't be read or written, in words for a player. */
export class CodeError extends Error {
  constructor(readonly kind: keyof typeof REASONS) {
    super(REASONS[kind]);
  }
}

export function refuse(kind: CodeError["kind"]): never {
  throw new CodeError(kind);
}
