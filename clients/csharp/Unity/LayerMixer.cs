using System;
using System.Collections.Generic;
using UnityEngine.Animations;
using UnityEngine.Playables;

namespace Castline.Unity
{
    /// <summary>Mixes the animations of one layer: the current clip and the one that fades out, or their motions.</summary>
    internal sealed class LayerMixer
    {
        private readonly PlayableGraph _graph;
        private readonly LayerInfo _info;
        private readonly LayerAnimations? _animations;
        private readonly Action<string> _warn;
        // A clip can fade into itself, so it has one input as the current clip and another as the previous one. The
        // value is null for a clip that has no animation.
        private readonly Dictionary<(string Clip, string? Motion, bool IsPrevious), Input?> _inputs =
            new Dictionary<(string, string?, bool), Input?>();
        private readonly List<(int Input, double Weight)> _playing = new List<(int, double)>();

        public LayerMixer(PlayableGraph graph, LayerInfo info, LayerAnimations? animations, Action<string> warn)
        {
            (_graph, _info, _animations, _warn) = (graph, info, animations, warn);
            Playable = AnimationMixerPlayable.Create(graph, 0);
        }

        public AnimationMixerPlayable Playable { get; }

        /// <summary>Sets the times and weights of the animations, and returns the weight that the layer should have.</summary>
        public float Show(ActiveClip clip)
        {
            foreach (var (input, _) in _playing) Playable.SetInputWeight(input, 0);
            _playing.Clear();
            AddClip(clip.Previous, clip.PreviousWeights, clip.PreviousProgress, 1 - clip.Blend, isPrevious: true);
            AddClip(clip.ActionClip, clip.Weights, clip.Progress, clip.Blend, isPrevious: false);
            var total = 0.0;
            foreach (var (_, weight) in _playing) total += weight;
            // A mixer whose weights add up to less than 1 blends in the default pose, where the layers below should show.
            foreach (var (input, weight) in _playing) Playable.SetInputWeight(input, (float)(weight / total));
            return (float)(Math.Min(1, total) * Math.Min(1, clip.Weight));
        }

        private void AddClip(string? clip, IReadOnlyDictionary<string, double>? motions, double progress, double weight, bool isPrevious)
        {
            if (clip is null) return;
            if (motions is null) Add((clip, null, isPrevious), progress, weight);
            else foreach (var motion in motions) Add((clip, motion.Key, isPrevious), progress, weight * motion.Value);
        }

        private void Add((string Clip, string? Motion, bool IsPrevious) key, double progress, double weight)
        {
            if (weight <= 0) return;
            if (!_inputs.TryGetValue(key, out var input)) _inputs[key] = input = NewInput(key.Clip, key.Motion, key.IsPrevious);
            if (input is null) return;
            // The server's length rules, so an animation of another length is stretched to fit.
            input.Playable.SetTime((input.IsReversed ? 1 - progress : progress) * input.Seconds);
            _playing.Add((input.Index, weight));
        }

        private Input? NewInput(string clip, string? motion, bool isPrevious)
        {
            if (_animations is null) return null;
            var name = motion is null ? clip : $"{clip}/{motion}";
            var entry = _animations.Find(name) ?? (motion is null ? null : _animations.Find(motion));
            if (entry is null && !_inputs.ContainsKey((clip, motion, !isPrevious)))
            {
                _warn($"'{name}' is not played, because the layer '{_animations.Name}' has no clip of that name");
            }
            if (entry is null || entry.Clip == null) return null;
            var playable = AnimationClipPlayable.Create(_graph, entry.Clip);
            playable.SetSpeed(0);
            playable.SetApplyFootIK(false);
            var isReversed = motion != null && _info.Clips[clip].Motions.TryGetValue(motion, out var speed) && speed < 0;
            return new Input(Playable.AddInput(playable, 0, 0), playable, entry.Clip.length, isReversed);
        }

        private sealed class Input
        {
            public Input(int index, AnimationClipPlayable playable, double seconds, bool isReversed) =>
                (Index, Playable, Seconds, IsReversed) = (index, playable, seconds, isReversed);

            public int Index { get; }
            public AnimationClipPlayable Playable { get; }
            public double Seconds { get; }
            public bool IsReversed { get; }
        }
    }
}
