/**
 * The rules and the state that the server sends for the player's own actor. docs/reference/predictor.md explains each
 * field. Fields keep the server's spelling.
 */

import type { Point } from "../types.ts";

/** The version of the rules that this predictor understands. */
export const RULES_VERSION = 1;
/** A tick so late that no room reaches it. */
export const NEVER = 1e15;

/** An expression: a number, the name of a value, or an operator with its operands. */
export type Tree = number | string | [string, ...Tree[]];
export type TimedPhase = "windup" | "active" | "recovery";

export interface Rules {
  version: number;
  tick_rate: number;
  body: BodyRule | null;
  skills: SkillRule[];
  layers: LayerRule[];
  actions: { name: string; inputs: string[]; valid: Tree; stat: string | null; skills: string[] }[];
  regens: { stat: string; add: Tree; every: number; after: number; drains: boolean }[];
  triggers: [stat: string, ticks: number][];
}

export interface BodyRule {
  speed: Tree;
  stopped: Tree;
  radius: number;
  moves_with: string | null;
  turns_with: string | null;
  locks_on: boolean;
  bounds: [Point, Point];
}

export interface SkillRule {
  id: string;
  predicted: boolean;
  blocked: Tree;
  cooldown: Tree;
  rate: Tree | null;
  charges: number;
  groups: [seconds: Tree, skill: string][];
  cooldown_window: number;
  auto_repeat: boolean;
  toggle: boolean;
  cuts_in: boolean;
  states: StateRule[];
  server_blockers: string[];
}

export interface StateRule {
  id: string;
  lengths: Record<TimedPhase, Tree>;
  speed: Tree;
  held_phase: TimedPhase | null;
  min_hold: number;
  max_hold: number;
  occupies: string[];
  on_conflict: string;
  priority: number;
  queue_window: number;
  input_buffer: number;
  combo_window: number;
  interruptible_transition: boolean;
  next: [skill: string, step: number][];
  cancels: { into: string; phase: TimedPhase; after: number; for: number | null }[];
  cost: [stat: string, amount: Tree][];
  requires: Tree;
  breaks_when: Tree;
  aim: string;
  range: Tree | null;
  pace: number;
  every: number | null;
  animation: { controller: string; layer: string; clip: string; fade: number; seconds: number | null } | null;
  effects: Record<string, Effect[]>;
}

export interface StatusEffect {
  do: "status";
  status: string | null;
  labels: string[];
  tags: string[];
  modifiers: [stat: string, operation: string, amount: Tree][];
  for: Tree | null;
  stacks: Tree;
  max_stacks: number;
  strength: Tree;
  keeps_best: boolean;
}

export type Effect = { if: Tree } & (
  | { do: "add" | "set" | "multiply"; stat: string; amount: Tree }
  | StatusEffect
  | { do: "cleanse"; labels: string[] | null }
  | { do: "dash" | "push" | "blink"; distance: Tree; for: Tree; through_bodies: boolean }
  | {
      do: "launch";
      name: string;
      count: Tree;
      spread: Tree | null;
      turn: Tree;
      speed: Tree;
      range: Tree;
      through_walls: boolean;
    }
);

export interface LayerRule {
  controller: string;
  name: string;
  fps: number;
  speed: number;
  entry: string;
  follows: string | null;
  clips: ClipRule[];
  transitions: TransitionRule[];
}

export interface ClipRule {
  name: string;
  length: number;
  loop: boolean;
  speed: number;
  factor: Tree;
  weights?: Record<string, number>;
  events: { name: string; at: number; value: string | null }[];
}

export interface TransitionRule {
  name: string;
  from: string | null;
  to: string | null;
  when: Tree;
  exit_time: number | null;
  duration: number;
  relative: boolean;
  offset: number;
  interruptible: boolean;
  rivals: number[];
  rivals_first: boolean;
  to_self: string;
  triggers: string[];
}

/** An actor at the end of a tick. */
export interface State {
  actor: {
    statuses: Status[];
    target?: string | null;
    aim_at?: Point | null;
    aim_angle?: number | null;
    shove?: Shove | null;
    walk?: { path: Point[]; due: number; speed: number } | null;
  };
  stats: Map<string, [base: number, low?: number, high?: number]>;
  regens: Map<string, [since: number, done: number]>;
  lapses: Map<string, number>;
  /** Each input's value, followed by the values that wait to be taken. */
  inputs: Map<string, number[]>;
  /** The actions that have an input on. */
  actions: Map<string, { valid: boolean; value: number; used: string[] }>;
  runs: Map<string, Run>;
  requests: Map<string, Request>;
  combos: Map<string, { step: number; ends: number; after: [skill: string, step: number] }>;
  blockers: Map<string, string[]>;
  cooldowns: Map<string, [started: number, ends: number]>;
  spent: Map<string, number[]>;
  beats: Map<string, number>;
  layers: Map<string, Layer>;
}

export interface Shove {
  vx: number;
  vy: number;
  ends: number;
  skill: string | null;
  through_bodies: boolean;
  is_blink: boolean;
}

export interface Status {
  status: string | null;
  labels: string[];
  tags: string[];
  stacks: number;
  ends: number;
  holders: string[];
  modifiers: [stat: string, operation: string, amount: number][];
}

/** A use of a skill that has not started a run. */
export interface Use {
  stopped: boolean;
  target: string | null;
  point: Point | null;
  /** The use's place in line, once it has had to wait. */
  age?: number;
}

export interface Request extends Use {
  waiting: "queued" | "buffered";
  age: number;
  closes: number;
}

export interface Run {
  step: number;
  phase: TimedPhase;
  started: number;
  ends: number;
  lengths: Record<TimedPhase, number>;
  speed: number;
  stopped: boolean;
  /** How many ticks the held phase lasted, or null while the player is holding it. */
  held: number | null;
  pulses: number;
  target: string | null;
  point: Point | null;
  angle: number | null;
}

export interface Layer {
  clip: string | null;
  entered: number;
  offset: number;
  travelled: number;
  speed: number;
  fade: number;
  by: number | null;
  interruptible: boolean;
  looked: number;
  heard: number;
  skill: string | null;
  hand_back: number | null;
}

/** The entries of a state that have changed, by part. An entry that has gone is null. */
export type Changes = Record<string, Record<string, unknown>>;

const PARTS = "stats regens lapses inputs actions runs requests combos blockers cooldowns spent beats layers";

export function emptyState(): State {
  const parts = PARTS.split(" ").map((part) => [part, new Map()]);
  return { actor: { statuses: [] }, ...Object.fromEntries(parts) };
}

export function applyChanges(state: State, changes: Changes): void {
  Object.assign(state.actor, changes.actor);
  for (const part of PARTS.split(" ")) {
    const entries: Map<string, unknown> = Reflect.get(state, part);
    for (const [key, value] of Object.entries(changes[part] ?? {})) {
      if (value === null) entries.delete(key);
      else entries.set(key, value);
    }
  }
}
