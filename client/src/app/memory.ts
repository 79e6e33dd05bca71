import { effect, type Signal, signal } from "@preact/signals";
import { randomHex } from "../model/random";
import type { RoomId } from "../protocol/generated";

/** A room that this browser has been in. */
export interface Visit {
  readonly room: RoomId;
  readonly name: string;
  /** Unknown for a room that was only hosted on another device. */
  readonly level?: string;
  /** Relative to the lobby. */
  readonly link: string;
  readonly mayEdit: boolean;
  readonly time: number;
}

export const MAX_VISITS = 12;
const MAX_FORGOTTEN = 200;
const PREFIX = "runeloom.";
const MOODS = ["Amber", "Brisk", "Dusky", "Gentle", "Misty", "Mossy", "Nimble", "Quiet", "Silver"];
const BEASTS = ["Badger", "Finch", "Fox", "Hare", "Heron", "Moth", "Newt", "Otter", "Owl", "Wren"];

// Storage may be denied or full. The game then works, and forgets.
function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

function write(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {}
}

export function remembered<T>(key: string, fallback: T, fits = (_: T): boolean => true): Signal<T> {
  const stored = read(key) as T;
  const value = signal(typeof stored === typeof fallback && fits(stored) ? stored : fallback);
  effect(() => write(key, value.value));
  return value;
}

function anyOf(words: string[]): string | undefined {
  return words[Math.floor(Math.random() * words.length)];
}

export const playerKey = remembered("key", randomHex(16), (key) => /^[0-9a-f]{32,64}$/.test(key));
export const playerName = remembered("name", `${anyOf(MOODS)} ${anyOf(BEASTS)}`);
export const muted = remembered("muted", false);
export const unlocksAll = remembered("unlocked", false);
export const showsTutorials = remembered("tutorials", true);

/** The next page that loads is a stranger's. */
export function forgetPlayer(): void {
  for (const key of ["name", "visits", "forgotten", "wisps"]) write(key, null);
  // Made here, lest each open tab make its own.
  write("key", randomHex(16));
}

function isVisit(visit: Partial<Visit> | null): visit is Visit {
  return /^(play|watch)#/.test(String(visit?.link)) && typeof visit?.time === "number";
}

/** Latest first. It is read afresh each time, since other tabs add to it. */
export function visits(): Visit[] {
  const stored = read("visits");
  return Array.isArray(stored) ? stored.filter(isVisit) : [];
}

export function rememberVisit(visit: Visit): void {
  // Watching a room must not cost the link that edits it.
  const known = visits().find(({ room, mayEdit }) => room === visit.room && mayEdit);
  const kept = known && !visit.mayEdit ? { ...visit, link: known.link, mayEdit: true } : visit;
  const others = visits().filter(({ room }) => room !== visit.room);
  write("visits", [kept, ...others].slice(0, MAX_VISITS));
}

/** Rooms taken off the list, which the server's list of hosted rooms must not bring back. */
export function forgottenRooms(): unknown[] {
  const stored = read("forgotten");
  return Array.isArray(stored) ? stored : [];
}

export function forgetVisit(room: RoomId): void {
  write("forgotten", [...new Set([room, ...forgottenRooms()])].slice(0, MAX_FORGOTTEN));
  write(
    "visits",
    visits().filter((visit) => visit.room !== room),
  );
}

const MAX_OWN_WISPS = 64;

/** Pairs of a room's level and a wisp's number, latest first. */
function ownWisps(): [string, number][] {
  const stored = read("wisps");
  return Array.isArray(stored) ? stored.filter((pair) => typeof pair?.[1] === "number") : [];
}

export function recallWisp(place: string): number | undefined {
  return ownWisps().find(([known]) => known === place)?.[1];
}

export function rememberWisp(place: string, wisp: number | undefined): void {
  const others = ownWisps().filter(([known]) => known !== place);
  write("wisps", [...(wisp ? [[place, wisp]] : []), ...others].slice(0, MAX_OWN_WISPS));
}

const MAX_TUTORIALS = 200;

/** The world and level of each tutorial that was finished or skipped, latest first. */
function tutorialsHad(): unknown[] {
  const stored = read("taught");
  return Array.isArray(stored) ? stored : [];
}

export function hasHadTutorial(place: string): boolean {
  return tutorialsHad().includes(place);
}

export function rememberTutorial(place: string): void {
  write("taught", [...new Set([place, ...tutorialsHad()])].slice(0, MAX_TUTORIALS));
}
