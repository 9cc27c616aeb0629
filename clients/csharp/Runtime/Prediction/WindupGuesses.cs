using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>Decides whether to show a skill starting before the server has answered.</summary>
    /// <remarks>
    /// This guess needs no predictor. The server reports what blocks each skill, so the client only has
    /// to read that state to guess whether a use will succeed.
    /// </remarks>
    internal static class WindupGuesses
    {
        /// <summary>
        /// Returns the actor's skills that an input triggers, whether it is bound to the skill itself or to its slot.
        /// </summary>
        public static List<string> SkillsOf(MirroredActor actor, string input)
        {
            var kind = actor.Kind;
            bool IsBound(string? action) => action != null && kind.Actions.GetValueOrDefault(action)?.Contains(input) == true;
            return actor.SkillOrder
                .Where((skill, slot) => IsBound(kind.Keys.GetValueOrDefault(skill)) || IsBound(kind.Slots.ElementAtOrDefault(slot)))
                .ToList();
        }

        /// <summary>
        /// Returns the state that using a skill would start. Returns null if the skill is running or blocked, or needs
        /// a channel that a running skill or one of the guessed wind-ups has taken.
        /// </summary>
        public static StateInfo? ReadyState(GameInfo game, MirroredActor actor, string skill, long tick, Windup[] guessed)
        {
            if (!(actor.Skill(skill, tick) is { Phase: Phase.Idle, Blockers: { Count: 0 } } current)) return null;
            if (!(game.State(skill, current.State) is { } state) || guessed.Any(windup => windup.Skill == skill)) return null;
            bool IsTaken(string channel) => actor.HolderOf(channel) != null || guessed.Any(windup => windup.Info.Holds(channel));
            return state.Occupies.Any(IsTaken) ? null : state;
        }

        /// <summary>
        /// Returns what an animation layer plays, with a cross-fade to the clip of any guessed wind-up on that layer.
        /// </summary>
        public static ActiveClip Shown(
            MirroredActor actor, MirroredController controller, LayerInfo layer, Windup[] guessed, double now, int tickRate)
        {
            var playing = controller.Playing(layer, now);
            foreach (var windup in guessed)
            {
                var animation = windup.Info.Animation;
                var clip = animation["clip"].Name;
                if (animation["layer"].Text != layer.Name || !(layer.Clip(clip) is { } info)) continue;
                if (actor.Controller(animation["controller"].Text) != controller) continue;
                var speed = animation["speed_stat"].Text is { } stat ? actor.Stat(stat) : animation["speed"].NumberOrNull ?? 1;
                playing = controller.Playing(layer, windup.Began)
                    .FadingTo(clip, info.Speed < 0 ? info.Length : 0, animation["fade"].Number, Math.Clamp(speed, 0.01, 100))
                    .After(layer, Math.Max(0, now - windup.Began) / tickRate);
            }
            return playing;
        }
    }
}
