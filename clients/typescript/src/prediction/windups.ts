/**
 * Decides whether to show a skill starting before the server has answered.
 *
 * This guess fills `room.windups`, and needs no predictor. The server reports what blocks each skill, so the client only
 * has to read that state to guess whether a use will succeed.
 */

import type { ActorState, Game, StateInfo } from "../types.ts";

/** A skill that the client shows as starting, because the player used it and the server has not answered yet. */
export interface Windup<Skill extends string = string> {
  /** The skill's id. */
  skill: Skill;
  /** The id of the skill's state that is expected to start, such as one swing of a combo. */
  state: string;
  /** The sequence number of the command that used the skill. The guess ends when the server acknowledges it. */
  seq: number;
  /** The value of `room.now` when the player used the skill. */
  began: number;
  /** The server tick that is expected to run the command. */
  lands: number;
}

/** Looks up one state of a skill in the game's description. */
export function stateInfo(game: Game, skill: string, state: string | undefined): StateInfo | undefined {
  return game.skills[skill]?.states.find((info) => info.id === state);
}

/** Returns the actions that trigger one of an actor's skills, whether bound to the skill itself or to its slot. */
export function actionsFor(game: Game, actor: ActorState, skill: string): string[] {
  const kind = game.kinds[actor.kind];
  const bound = [kind?.keys[skill], kind?.slots[Object.keys(actor.skills).indexOf(skill)]];
  return bound.filter((action) => typeof action === "string");
}

/** Returns the inputs that trigger one of an actor's skills. */
export function inputsFor(game: Game, actor: ActorState, skill: string): string[] {
  return actionsFor(game, actor, skill).flatMap((action) => game.kinds[actor.kind]?.actions[action]?.inputs ?? []);
}

/**
 * Returns the id of the state that using a skill would start. Returns undefined if the skill is running or blocked, or
 * needs a channel that a running skill or one of the `guessed` wind-ups has taken.
 */
export function readyState(game: Game, actor: ActorState, skill: string, guessed: Windup[]): string | undefined {
  const current = actor.skills[skill];
  const state = stateInfo(game, skill, current?.state);
  if (
    !state ||
    current?.phase !== "idle" ||
    current.blockers?.length ||
    guessed.some((windup) => windup.skill === skill)
  ) {
    return undefined;
  }
  const taken = guessed.flatMap((windup) => stateInfo(game, windup.skill, windup.state)?.occupies ?? []);
  return state.occupies.some((channel) => actor.channels[channel] || taken.includes(channel)) ? undefined : state.id;
}
