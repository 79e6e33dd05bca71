import type { Rune, RuneKind, Setting, Value } from "../protocol/generated";

export function settingValue(rune: Pick<Rune, "settings">, setting: Setting): Value {
  // A setting may well be called `constructor`.
  const chosen = Object.hasOwn(rune.settings, setting.id) ? rune.settings[setting.id] : undefined;
  return chosen ?? setting.default;
}

/** Which wisp a rune serves is no question on a level that has one. */
export function settingsInUse(rune: Rune, kind: RuneKind, wisps: number): Setting[] {
  return kind.settings.filter(
    (setting) => setting.domain.type !== "wisp" || wisps > 1 || settingValue(rune, setting) !== 1,
  );
}

/** Settings that a rune holds and its rule no longer declares. */
export function straySettings(rune: Rune, kind: RuneKind): string[] {
  return Object.keys(rune.settings).filter((id) => !kind.settings.some((known) => known.id === id));
}

/** A few words, to be read on the stone. */
export function describeSetting({ id, domain }: Setting, value: Value): string {
  if (typeof value === "boolean") return value ? id : `not ${id}`;
  if (Array.isArray(value)) {
    return domain.type === "odds" ? `${value[0]} in ${value[1]}` : `${id} ${value.join(", ")}`;
  }
  return domain.type === "choice" ? String(value) : `${id} ${value}`;
}

/** The number of the wisp that a rune senses for or acts on, if it serves one. */
export function wispOf(rune: Rune, kind: RuneKind | undefined): number | undefined {
  const setting = kind?.settings.find(({ domain }) => domain.type === "wisp");
  // A dormant rune has no rule to say which setting it is, but the usual name still tells.
  const value = setting ? settingValue(rune, setting) : rune.settings.wisp;
  return typeof value === "number" ? value : undefined;
}

/** Leaves out what is as by default, so that a later change to the rule's default still tells. */
export function chosenSettings(
  settings: Rune["settings"],
  declared: Setting[] = [],
): Rune["settings"] {
  const isChosen = ([id, value]: [string, unknown]): boolean =>
    declared.some((setting) => setting.id === id && String(setting.default) !== String(value));
  return Object.fromEntries(Object.entries(settings).filter(isChosen));
}
