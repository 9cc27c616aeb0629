using System;
using System.Collections.Generic;
using System.Linq;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Puts what the predictor expects into the form in which the server shows an actor.</summary>
    internal static class PredictedState
    {
        // A phase that would last longer than this has no known end. It waits for a script or for the server.
        private const long LongestKnownSeconds = 50_000;

        /// <summary>
        /// Returns the server's actor with the predicted skills and channels, and with the predicted values of the stats
        /// that skills cost.
        /// </summary>
        public static MirroredActor Of(MirroredActor own, Predictor predictor)
        {
            var actor = predictor.Actor;
            return own.With((skills, stats, channels) =>
            {
                foreach (var skill in actor.Rules.Skills)
                {
                    if (!skill.IsPredicted || !skills.TryGetValue(skill.Id, out var confirmed)) continue;
                    skills[skill.Id] = SkillOf(skill, confirmed, predictor);
                    foreach (var (stat, _) in skill.States.SelectMany(state => state.Cost))
                    {
                        if (stats.ContainsKey(stat)) stats[stat] = actor.Read(stat);
                    }
                }
                foreach (var channel in channels.Keys.ToArray())
                {
                    channels[channel] = actor.Holder(channel) is { } holder ? new Holder(default) { Skill = holder.Skill.Id, State = holder.State.Id } : null;
                }
            });
        }

        private static SkillState SkillOf(SkillRule skill, SkillState confirmed, Predictor predictor)
        {
            var (actor, state, tick) = (predictor.Actor, predictor.Actor.State, predictor.Actor.Tick);
            var (run, step, cooldown) = (actor.RunOf(skill), predictor.Skills.Step(skill), state.Cooldowns.GetValueOrDefault(skill.Id));
            var shown = confirmed.Copy();
            (shown.State, shown.Phase, shown.Started, shown.Target) = (skill.States[step].Id, run?.Phase ?? Phase.Idle, run?.Started, run?.Target);
            shown.Ends = run?.Held != null && run.Ends - tick < LongestKnownSeconds * actor.Rules.TickRate ? run.Ends : (long?)null;
            shown.Cooldown = cooldown.Ends > tick ? new Cooldown(cooldown.Started, cooldown.Ends) : (Cooldown?)null;
            shown.Blockers = BlockerNames.Of(predictor.Skills.BlockersOf(skill, step, state.Target));
            shown.Waiting = state.Requests.TryGetValue(skill.Id, out var request) ? request.IsBuffered ? "buffered" : "queued" : null;
            shown.ComboEnds = run is null && step > 0 ? state.Combos[skill.Id].Ends : (long?)null;
            if (shown.Blockers.FirstOrDefault() != confirmed.Blockers.FirstOrDefault()) shown.Message = null;
            if (skill.Charges == 0) return shown;
            var spent = (state.Spent.GetValueOrDefault(skill.Id) ?? Array.Empty<long>()).Where(back => back > tick).ToArray();
            (shown.Charges, shown.Recharged) = ((int)skill.Charges - spent.Length, spent.Length > 0 ? spent[0] : (long?)null);
            return shown;
        }
    }
}
