/** The `Scene` interface that the arena and the panels draw from, and the colours and helpers that they share. */

import type { ActorState, Cue, Game, LayerState, Pose, StandingWall, WorldObject } from "../src/index.ts";

/** What there is to draw at one moment. A live `Room` and a `Replay` both fit, and `Room` documents the members. */
export interface Scene {
  readonly game: Game;
  readonly now: number;
  readonly actor: string | null;
  readonly actors: string[];
  readonly objects: WorldObject[];
  readonly walls: readonly StandingWall[];
  readonly phase: string | null;
  readonly phaseEnds: number | null;
  readonly variables: Readonly<Record<string, number>>;
  readonly cues: readonly Cue[];
  readonly predictedNow?: number;
  predictedState?(): ActorState;
  state(actor: string): ActorState;
  pose(actor: string): Pose | null;
  clips(actor: string, controller?: string): LayerState[];
}

/** Returns an actor's state as it is drawn, which for the player's own actor is predicted. */
export const drawnState = (scene: Scene, actor: string) =>
  (actor === scene.actor && scene.predictedState?.()) || scene.state(actor);

/** Returns the moment at which an actor's skills are drawn. */
export const drawnNow = (scene: Scene, actor: string | null) =>
  (actor === scene.actor ? scene.predictedNow : undefined) ?? scene.now;

export const COLOURS = {
  void: "#090c12",
  panel: "#121722",
  floor: "#171d2a",
  line: "#232b3b",
  wall: "#39445c",
  door: "#c08a4a",
  zone: "#58d6c9",
  text: "#dfe5f1",
  muted: "#8490a8",
  windup: "#f5b342",
  active: "#ff6262",
  recovery: "#43c59e",
  key: "#5aa9ff",
  clip: "#9d8cff",
  shield: "#bfe3ff",
};
export const FONT = "system-ui, sans-serif";

const TEAM_COLOURS = ["#5aa9ff", "#ff7a6b", "#7ddc8b", "#e6c45c", "#d58cff"];
const NAMED_TEAMS = new Map(["blue", "red", "green", "yellow", "purple"].map((name, index) => [name, index]));

const LONGEST_NAME = 16;
export const HEALTH_NAMES = /^(hp|health|life)$/i;

/** For each scene with no player, the actors that have no team, in the order in which they were first drawn. */
const loners = new WeakMap<Scene, string[]>();

/**
 * Returns the colour of an actor's team. Without a team, the player is blue and everyone else is red. A spectator has
 * no side, and so sees each fighter in a colour of its own.
 */
export function colourOf(scene: Scene, actor: string | null, team: string | null | undefined): string {
  let index = Number(actor === null || actor !== scene.actor);
  if (team) index = NAMED_TEAMS.get(team) ?? scene.game.teams.indexOf(team);
  else if (scene.actor === null && actor !== null && scene.actors.includes(actor) && !isMinion(scene.state(actor))) {
    const seen = loners.get(scene) ?? [];
    if (!seen.includes(actor)) loners.set(scene, [...seen, actor]);
    index = seen.includes(actor) ? seen.indexOf(actor) : seen.length;
  }
  return TEAM_COLOURS[index % TEAM_COLOURS.length] ?? COLOURS.text;
}

/** Whether an actor has no name and a generated id, such as `minion-12`. */
export const isMinion = ({ actor, kind, name }: ActorState) =>
  !name && actor.replace(/-\d+$/, "") === kind && actor !== kind;

/** Whether an actor is dead. The built-in stat is called `is_dead` in a kind that has a `dead` of its own. */
export const isDead = ({ stats }: ActorState) => Boolean(stats.is_dead ?? stats.dead);

export const skillName = (game: Game, skill: string) => game.skills[skill]?.name ?? skill;

/** Returns an actor's display name, or its id if it has no name or is out of sight. */
export function nameOf(scene: Scene, actor: string | null | undefined): string {
  return actor == null ? "someone" : (scene.actors.includes(actor) && scene.state(actor).name) || actor;
}

/** Returns an actor's name, cut to a length that leaves room for the fight. */
export function shortNameOf(scene: Scene, actor: string | null | undefined): string {
  const letters = [...nameOf(scene, actor)];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : letters.join("");
}

/** A stat that has a maximum, and so can be drawn as a bar. */
export interface Gauge {
  stat: string;
  value: number;
  max: number;
}

/** Returns an actor's stats that have a maximum. A stat with a usual name for health comes first. */
export function gauges(game: Game, state: ActorState): Gauge[] {
  const maxima = { ...game.kinds[state.kind]?.maxima, ...state.maxima };
  const isHealth = ({ stat }: Gauge) => Number(HEALTH_NAMES.test(stat));
  return Object.entries(state.stats)
    .map(([stat, value]) => ({ stat, value: value ?? 0, max: maxima[stat] ?? 0 }))
    .filter(({ max }) => max > 0)
    .sort((a, b) => isHealth(b) - isHealth(a));
}
