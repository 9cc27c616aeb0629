using System;
using System.Collections.Generic;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Shows the predicted clips of one layer of the player's actor, and hides the corrections to them.</summary>
    /// <remarks>
    /// If the server starts a clip a little earlier or later than was predicted, the clip plays on from where it is,
    /// slightly faster or slower, until it is in step. If another clip should be playing, the layer fades to that one
    /// from whatever is on the screen. That is how a rejected run fades out.
    /// </remarks>
    internal sealed class OwnLayer
    {
        private const double CorrectingFadeSeconds = 0.15;

        // The shares of its speed by which a clip is slowed down or sped up until it is in step.
        private const double Slower = 0.1;
        private const double Faster = 0.25;
        private const double FarthestOutOfStepSeconds = 0.5;

        private readonly int _tickRate;

        // The latest weights that the server has sent for each blend tree. A client does not mix trees itself.
        private readonly Dictionary<string, IReadOnlyDictionary<string, double>> _weights = new();

        // The layer's stays in one clip each: first the server's, and then the predicted ones, with how each begins.
        private readonly List<(string? Clip, long Tick, ActiveClip Entered)> _stays = new();
        private MirroredController _controller = null!;
        private (string? Clip, long Tick, bool IsConfirmed, ActiveClip OnScreen)? _shown;

        // The moment at which the stay is shown, in ticks, and the local time at which that was so.
        private double _moment;
        private double _seconds;

        // The blend into the stay: the layer as it began, and the ticks that have passed since.
        private ActiveClip? _blend;
        private double _blendTicks;

        public OwnLayer(LayerRule rule, LayerInfo info, int tickRate) => (Rule, Info, _tickRate) = (rule, info, tickRate);

        public LayerRule Rule { get; set; }
        public LayerInfo Info { get; }

        /// <summary>
        /// Returns what to show at the moment <c>arrival</c>. <c>confirmed</c> is the server's layer as of the tick
        /// <c>lastTick</c>, and <c>seconds</c> is the local time.
        /// </summary>
        public ActiveClip Update(MirroredController controller, Layer confirmed, long lastTick, Outlook outlook, double arrival, double seconds)
        {
            var passed = (seconds - _seconds) * _tickRate;
            (_controller, _seconds) = (controller, seconds);
            ListStays(confirmed, controller.Playing(Info, lastTick), outlook);
            var (stay, same) = (_stays.Count - 1, FindShown());
            while (stay > 0 && _stays[stay].Tick > outlook.Horizon) stay--;
            if (_shown is { } shown && same >= stay)
            {
                stay = same;
                var (moment, farthest) = (_moment + passed + _stays[stay].Tick - shown.Tick, FarthestOutOfStepSeconds * _tickRate);
                moment += TicksToMatch(At(stay, moment), After(shown.OnScreen, passed));
                _moment = Numbers.Clamp(moment + Numbers.Clamp(arrival - moment, -Slower * passed, Faster * passed), arrival - farthest, arrival + farthest);
                _blendTicks += passed;
            }
            else SwitchTo(stay, _stays[stay].Tick >= lastTick, same >= 0, arrival, passed);
            var clip = Blended(At(stay, _moment));
            _shown = (_stays[stay].Clip, _stays[stay].Tick, stay == 0, clip);
            return clip;
        }

        private ActiveClip After(in ActiveClip clip, double ticks) => clip.After(Info, Math.Max(0, ticks) * Rule.Speed / _tickRate);

        private ActiveClip At(int stay, double moment) =>
            stay == 0 ? _controller.Playing(Info, moment) : After(_stays[stay].Entered, moment - _stays[stay].Tick);

        /// <summary>
        /// Returns by how many ticks to move a clip so that it is where <c>shown</c> is, if its speed has changed. The
        /// server's change of speed lies a round trip back, so the clip would otherwise jump by all it has gained since.
        /// </summary>
        private double TicksToMatch(in ActiveClip clip, in ActiveClip shown)
        {
            if (clip.PlaybackSpeed == shown.PlaybackSpeed || !(Info.Clip(clip.ActionClip) is { } info)) return 0;
            var (gap, secondsPerTick) = (shown.PlaybackTime - clip.PlaybackTime, info.Speed * clip.PlaybackSpeed * Rule.Speed / _tickRate);
            var nearest = info.Loop ? gap - Numbers.Round(gap / info.Length) * info.Length : gap;
            return secondsPerTick == 0 ? 0 : nearest / secondsPerTick;
        }

        private void ListStays(Layer confirmed, in ActiveClip playing, Outlook outlook)
        {
            if (playing.ActionClip != null && playing.Weights != null) _weights[playing.ActionClip] = playing.Weights;
            _stays.Clear();
            _stays.Add((confirmed.Clip, confirmed.Entered, playing));
            foreach (var predicted in outlook.Events)
            {
                if (!(predicted is PredictedClip next) || next.Layer != Rule) continue;
                var entered = playing.FadingTo(next.Clip, next.Offset, next.Fade, next.Speed);
                if (next.By is int by) (entered.Transition, entered.TransitionSource) = (Rule.Transitions[by].Name, Rule.Transitions[by].From ?? "any");
                entered.Weights = _weights.GetValueOrDefault(next.Clip ?? "") ?? Rule.Clip(next.Clip)?.Weights;
                _stays.Add((next.Clip, next.Tick, entered));
            }
        }

        /// <summary>Returns the index of the stay on the screen, or -1. Until it is confirmed, its tick may change.</summary>
        private int FindShown()
        {
            if (!(_shown is { } shown)) return -1;
            var (found, least, leeway) = (-1, double.PositiveInfinity, shown.IsConfirmed ? 0 : Forecast.RetimingSeconds * _tickRate);
            for (var i = 0; i < _stays.Count; i++)
            {
                var gap = Math.Abs(_stays[i].Tick - shown.Tick);
                if (_stays[i].Clip == shown.Clip && gap <= leeway && gap < least) (found, least) = (i, gap);
            }
            return found;
        }

        /// <summary>Starts to show another stay. It may have only just begun, and may follow one that was right.</summary>
        private void SwitchTo(int stay, bool isNew, bool follows, double arrival, double passed)
        {
            var (clip, tick, _) = _stays[stay];
            _moment = arrival;
            if (!(_shown is { } shown)) return;
            // A clip plays from its start at once, whether its tick is still to come or it is a surprise, such as a flinch.
            if (isNew && (!follows || tick > arrival)) _moment = tick;
            var (outgoing, begun) = (After(shown.OnScreen, passed), At(stay, tick));
            var entered = outgoing.FadingTo(clip, 0, isNew ? begun.TransitionDuration : CorrectingFadeSeconds, 1);
            if (isNew) (entered.Transition, entered.TransitionSource) = (begun.Transition, begun.TransitionSource);
            (_blend, _blendTicks) = (entered, 0);
        }

        /// <summary>Gives a clip the blend from what was really on the screen, in place of the rules' own blend.</summary>
        private ActiveClip Blended(in ActiveClip clip)
        {
            if (!(_blend is { } entered)) return clip;
            var blended = After(entered, _blendTicks);
            (blended.PlaybackTime, blended.Progress, blended.PlaybackSpeed, blended.Weights) = (clip.PlaybackTime, clip.Progress, clip.PlaybackSpeed, clip.Weights);
            return blended;
        }
    }
}
