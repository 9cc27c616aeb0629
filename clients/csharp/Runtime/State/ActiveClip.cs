using System;

namespace Castline
{
    // The properties are generated, in Generated/State.cs. This part advances a clip, with the server's arithmetic.
    public partial struct ActiveClip
    {
        // A time within this many seconds of the end of a clip or a blend counts as the end, which absorbs rounding.
        private const double Epsilon = 1e-6;

        /// <summary>Returns this clip with the new speed and weights from a mix event.</summary>
        internal readonly ActiveClip With(MixEvent mix)
        {
            var next = this;
            (next.PlaybackSpeed, next.SentWeight, next.Weights) = (mix.PlaybackSpeed, mix.Weight, mix.Weights);
            return next;
        }

        /// <summary>Returns what the layer plays once some seconds more have passed on its controller's clock.</summary>
        internal readonly ActiveClip After(LayerInfo layer, double seconds)
        {
            var isBlending = BlendTime + seconds + Epsilon < TransitionDuration;
            var blended = isBlending ? seconds : TransitionDuration - BlendTime;
            var next = this;
            (next.Layer, next.Weight) = (layer.Name, SentWeight ?? layer.Weight);
            (next.PlaybackTime, next.Progress) =
                PositionAfter(layer.Clip(ActionClip), PlaybackTime, seconds * PlaybackSpeed);
            (next.PreviousTime, next.PreviousProgress) =
                PositionAfter(layer.Clip(Previous), PreviousTime, blended * PreviousSpeed);
            next.BlendTime = isBlending ? BlendTime + seconds : 0;
            next.Blend = isBlending ? next.BlendTime / TransitionDuration : 1;
            if (!isBlending) (next.Transition, next.TransitionSource, next.TransitionDuration, next.PreviousWeights) = (null, null, 0, null);
            return next;
        }

        /// <summary>Returns the start of a blend from this clip into another, which starts at <c>offset</c> seconds.</summary>
        internal readonly ActiveClip FadingTo(string? clip, double offset, double fade, double speed) => new ActiveClip
        {
            SentWeight = SentWeight,
            PlaybackTime = offset,
            PreviousWeights = Weights,
            ActionClip = clip,
            PlaybackSpeed = speed,
            Previous = ActionClip,
            PreviousTime = PlaybackTime,
            PreviousSpeed = PlaybackSpeed,
            TransitionDuration = fade,
        };

        private static (double Time, double Progress) PositionAfter(ClipInfo? clip, double from, double seconds)
        {
            if (clip is null || clip.Length <= 0) return (0, 0);
            var time = from + seconds * clip.Speed;
            time = clip.Loop
                ? Math.Max(0, time - Math.Floor((time + Epsilon) / clip.Length) * clip.Length)
                : Math.Clamp(time, 0, clip.Length);
            return (time, time / clip.Length);
        }
    }
}
