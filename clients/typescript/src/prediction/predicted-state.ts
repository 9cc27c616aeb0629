/** Puts what the predictor expects into the form in which the server shows an actor. */

import type { Predictor } from "../predictor/predictor.ts";
import type { SkillRule } from "../predictor/rules.ts";
import { stateAt } from "../predictor/runs.ts";
import type { ActorState, SkillState } from "../types.ts";

/** A phase that would last longer than this has no known end. It waits for a script or for the server. */
const LONGEST_KNOWN_SECONDS = 50_000;

/**
 * Returns the server's state of an actor with the predicted skills and channels, and with the predicted values of the
 * stats that skills cost.
 */
export function withPrediction(shown: ActorState, predictor: Predictor): ActorState {
  const { actor } = predictor;
  for (const skill of actor.rules.skills) {
    const confirmed = shown.skills[skill.id];
    if (!confirmed || !skill.predicted) continue;
    shown.skills[skill.id] = skillState(skill, confirmed, predictor);
    for (const [stat] of skill.states.flatMap((state) => state.cost))
      if (stat in shown.stats) shown.stats[stat] = actor.evaluate(stat);
  }
  for (const channel of Object.keys(shown.channels)) {
    const holder = actor.holder(channel);
    shown.channels[channel] = holder ? { skill: holder[0].id, state: holder[1].id } : null;
  }
  return shown;
}

function skillState(skill: SkillRule, confirmed: SkillState, { actor, skills }: Predictor): SkillState {
  const { state, tick, rules } = actor;
  const [run, step, cooldown] = [state.runs.get(skill.id), skills.step(skill), state.cooldowns.get(skill.id)];
  const blockers = skills.blockers(skill, step, state.actor.target ?? null);
  const spent = state.spent.get(skill.id)?.filter((back) => back > tick) ?? [];
  const hasEnd = run && run.held !== null && run.ends - tick < LONGEST_KNOWN_SECONDS * rules.tick_rate;
  const { message } = confirmed;
  return {
    state: stateAt(skill, step).id,
    phase: run?.phase ?? "idle",
    started: run?.started ?? null,
    ends: hasEnd ? run.ends : null,
    target: run?.target ?? null,
    cooldown: cooldown && cooldown[1] > tick ? { started: cooldown[0], ends: cooldown[1] } : null,
    blockers,
    waiting: state.requests.get(skill.id)?.waiting ?? null,
    ...(message !== undefined && blockers[0] === confirmed.blockers?.[0] && { message }),
    ...(skill.charges > 0 && { charges: skill.charges - spent.length, recharged: spent[0] ?? null }),
    ...(!run && step > 0 && { combo_ends: state.combos.get(skill.id)?.ends ?? tick }),
  };
}
