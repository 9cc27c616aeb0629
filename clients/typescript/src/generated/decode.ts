// Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
/** Turns each packed array back into the event that JSON carries. */

import type { Fields, Lookup } from "../wire/unpack.ts";

export const SPAWN = 0;
export const DESPAWN = 1;
export const ACTION = 2;
export const PHASE_REQUESTED = 10;
export const PHASE_WINDUP = 11;
export const PHASE_ACTIVE = 12;
export const PHASE_RECOVERY = 13;
export const PHASE_IDLE = 14;
export const PHASE_INTERRUPTED = 15;
export const CHANNEL = 3;
export const STAT = 4;
export const TARGET = 5;
export const CLIP = 6;
export const REQUEST = 21;
export const COOLDOWN = 7;
export const COMBO = 8;
export const BLOCKERS = 20;
export const MOTION = 9;
export const HIT = 16;
export const EFFECT = 17;
export const STATUS = 18;
export const OBJECT = 19;

/** The values that each enumerated field of an event may have. Null also stands for an absent field. */
export const CHOICES: Record<string, Record<string, unknown[]>> = {
  phase: {
    phase: ["requested", "windup", "active", "recovery", "idle", "interrupted"],
  },
  skill: {
    change: ["added", "removing"],
  },
  request: {
    outcome: ["queued", "buffered", "refused"],
    waiting: ["queued", "buffered", null],
  },
  hit: {
    outcome: ["landed", "cancelled"],
  },
  status: {
    change: ["applied", "changed", "ended", "resisted"],
  },
  object: {
    change: ["made", "changed", "ended"],
  },
  wall: {
    change: ["up", "down"],
  },
};

/** Returns undefined for a code that this version does not know. */
export function decodeArray(tick: number, packed: unknown[], lookup: Lookup): Fields | undefined {
  switch (packed[0]) {
    case SPAWN:
      return { tick, ...(packed[2] as Fields) };
    case DESPAWN:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "despawn",
        ...(packed[2] != null && {
          by_sight: packed[2],
        }),
      };
    case ACTION:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "action",
        action: lookup.name("actions", packed[2]),
        triggered: (Number(packed[3]) & 1) !== 0,
        pressed: (Number(packed[3]) & 2) !== 0,
        released: (Number(packed[3]) & 4) !== 0,
        valid: (Number(packed[3]) & 8) !== 0,
      };
    case PHASE_REQUESTED:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "requested",
        target: lookup.actor(packed[3]),
        ends: tick,
      };
    case PHASE_WINDUP:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "windup",
        target: lookup.actor(packed[3]),
        ends: packed[4] == null ? null : tick + Number(packed[4]),
      };
    case PHASE_ACTIVE:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "active",
        target: lookup.actor(packed[3]),
        ends: packed[4] == null ? null : tick + Number(packed[4]),
      };
    case PHASE_RECOVERY:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "recovery",
        target: lookup.actor(packed[3]),
        ends: packed[4] == null ? null : tick + Number(packed[4]),
      };
    case PHASE_IDLE:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "idle",
        target: lookup.actor(packed[3]),
        ends: packed[4] == null ? null : tick + Number(packed[4]),
      };
    case PHASE_INTERRUPTED:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "phase",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        phase: "interrupted",
        target: lookup.actor(packed[3]),
        ends: null,
        ...(packed[4] != null && {
          reason: packed[4],
        }),
      };
    case CHANNEL:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "channel",
        channel: lookup.name("channels", packed[2]),
        holder: packed[3] == null ? null : lookup.record("states", packed[3], ["skill", "state"]),
      };
    case STAT:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "stat",
        stat: lookup.name("stats", packed[2]),
        value: packed[3],
        ...(packed[4] != null && {
          max: packed[4],
        }),
      };
    case TARGET:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "target",
        target: lookup.actor(packed[2]),
      };
    case CLIP:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "clip",
        controller: lookup.cell("layers", packed[2], 0),
        layer: lookup.cell("layers", packed[2], 1),
        actionclip: lookup.name("clips", packed[3]),
        playback_time: lookup.cell("blends", packed[4], 3),
        transition: lookup.cell("blends", packed[4], 0),
        transition_source: lookup.cell("blends", packed[4], 1),
        transition_duration: lookup.cell("blends", packed[4], 2),
        blend_time: 0,
        ...(packed[5] != null && {
          playback_speed: packed[5],
        }),
      };
    case REQUEST:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "request",
        skill: lookup.name("skills", packed[2]),
        outcome: packed[3],
        waiting: packed[4] ?? null,
        ...(packed[5] != null && {
          reason: packed[5],
        }),
        ...(packed[6] != null && {
          cause: packed[6],
        }),
      };
    case COOLDOWN:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "cooldown",
        skill: lookup.name("skills", packed[2]),
        ends: tick + Number(packed[3]),
      };
    case COMBO:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "combo",
        skill: lookup.cell("states", packed[2], 0),
        state: lookup.cell("states", packed[2], 1),
        ends: packed[3] == null ? null : tick + Number(packed[3]),
      };
    case BLOCKERS:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "blockers",
        skill: lookup.name("skills", packed[2]),
        blockers: packed[3],
      };
    case MOTION:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "motion",
        x: Number(packed[2]) / 100000,
        y: Number(packed[3]) / 100000,
        vx: Number(packed[4]) / 1000,
        vy: Number(packed[5]) / 1000,
        facing: Number(packed[6]) / 100,
        ...(packed[7] != null && {
          placed: packed[7],
        }),
      };
    case HIT:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "hit",
        source: lookup.actor(packed[2]),
        skill: lookup.name("skills", packed[3]),
        outcome: ["landed", "cancelled"][Number(packed[4])] ?? packed[4],
      };
    case EFFECT:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "effect",
        source: lookup.actor(packed[2]),
        skill: lookup.name("skills", packed[3]),
        status: lookup.name("statuses", packed[4]),
        stat: lookup.name("stats", packed[5]),
        amount: packed[6],
        absorbed: packed[7],
        tags: (packed[8] as unknown[]).map((index) => lookup.name("tags", index)),
      };
    case STATUS:
      return {
        tick,
        actor: lookup.actor(packed[1]),
        event: "status",
        change: ["applied", "changed", "ended", "resisted"][Number(packed[2])] ?? packed[2],
        uid: packed[3] ?? null,
        status: lookup.name("statuses", packed[4]),
        source: lookup.actor(packed[5]),
        ...(packed[6] != null && {
          stacks: packed[6],
          strength: packed[7],
          shield: packed[8],
          started: tick - Number(packed[9]),
          ends: packed[10] == null ? null : tick + Number(packed[10]),
        }),
      };
    case OBJECT:
      return {
        tick,
        actor: null,
        event: "object",
        change: ["made", "changed", "ended"][Number(packed[2])] ?? packed[2],
        uid: packed[3],
        name: lookup.name("objects", packed[4]),
        source: lookup.actor(packed[1]),
        team: lookup.name("teams", packed[5]),
        x: Number(packed[6]) / 100000,
        y: Number(packed[7]) / 100000,
        vx: Number(packed[8]) / 1000,
        vy: Number(packed[9]) / 1000,
        facing: Number(packed[10]) / 100,
        started: tick - Number(packed[11]),
        ends: tick + Number(packed[12]),
      };
    default:
      return undefined;
  }
}
