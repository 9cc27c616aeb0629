using System;
using System.Linq;
using static Castline.Predicting.Numbers;

namespace Castline.Predicting
{
    /// <summary>Runs the state machine of one animation layer of the predicted actor, and plays the clips of runs.</summary>
    internal sealed class LayerMachine
    {
        // A time within this many seconds of a boundary has reached the boundary.
        private const double Epsilon = 1e-6;
        private const double FastestClip = 1000;

        private readonly Actor _actor;
        private readonly LayerRule _rule;
        private readonly Layer _layer;

        public LayerMachine(Actor actor, LayerRule rule) => (_actor, _rule, _layer) = (actor, rule, actor.State.Layers[rule.Key]);

        /// <summary>The seconds on the controller's clock since the layer entered its clip.</summary>
        private double Elapsed => (_actor.Tick - _layer.Entered) * _rule.Speed / _actor.Rules.TickRate;

        private bool IsBlending => Elapsed + Epsilon < _layer.Fade;

        /// <summary>Plays a run's clip if that belongs on this layer, and returns whether it did.</summary>
        public bool Play(SkillRule skill, Run run, double? fade = null)
        {
            if (!(skill.States[run.Step].Animation is { } animation)) return false;
            if (animation.Controller != _rule.Controller || animation.Layer != _rule.Name) return false;
            var seconds = (double)(run.Lengths.Windup + run.Lengths.Active + run.Lengths.Recovery) / _actor.Rules.TickRate;
            var speed = animation.Seconds is double length && seconds != 0 ? length / seconds : run.Speed;
            Enter(animation.Clip, 0, fade ?? animation.Fade, null, Math.Max(1e-4, Round(speed, 1e4)));
            _layer.Skill = skill.Id;
            return true;
        }

        /// <summary>Has the next update take the layer off the clip of a run that has ended.</summary>
        public void EndRun(SkillRule skill, Run run)
        {
            if (_layer.Skill == skill.Id) (_layer.Skill, _layer.HandBack) = (null, skill.States[run.Step].Animation?.Fade ?? 0);
        }

        /// <summary>Passes the clip's events, and takes at most one transition, which it returns.</summary>
        public TransitionRule? Update()
        {
            if (!(_rule.Clip(_layer.Clip) is { } clip) || (_rule.Fps != 0 && Frame(_actor.Tick) == Frame(_actor.Tick - 1))) return null;
            if (clip.Events.Length > 0) PassEvents(clip);
            if (_layer.Entered == _actor.Tick) return null;
            if (!IsBlending) _layer.By = null;
            var by = _layer.By is int index ? _rule.Transitions[index] : null;
            var fromAny = WayFromAny(clip);
            if (fromAny != null && fromAny.To == clip.Name && (fromAny.ToSelf == "stay" || fromAny == by)) return null;
            if (!((fromAny ?? WayOut(clip, by)) is { } way)) return _layer.HandBack is double fade ? HandBack(fade) : null;
            var rate = Math.Abs(clip.Speed * _layer.Speed);
            var duration = way.IsRelative ? Round(way.Duration * clip.Length / (rate == 0 ? 1 : rate), 1e6) : way.Duration;
            Enter(way.To, way.Offset, duration, Array.IndexOf(_rule.Transitions, way));
            return way;
        }

        private double Frame(long tick) => Math.Floor(tick * _rule.Fps / _actor.Rules.TickRate);

        private TransitionRule? WayFromAny(ClipRule clip)
        {
            foreach (var way in _rule.Transitions)
            {
                if (way.From is null && !(way.To == clip.Name && way.ToSelf == "skip") && way.When.Holds(_actor)) return way;
            }
            return null;
        }

        /// <summary>Returns the open transition out of the clip, or a rival of the transition that is blending now.</summary>
        private TransitionRule? WayOut(ClipRule clip, TransitionRule? by)
        {
            var rival = by?.Rivals.Select(index => _rule.Transitions[index]).FirstOrDefault(way => way.When.Holds(_actor));
            if ((!_layer.IsInterruptible && IsBlending) || (rival != null && by!.RivalsFirst)) return rival;
            var progress = _layer.Travelled + Math.Abs(Elapsed * clip.Speed * _layer.Speed);
            foreach (var way in _rule.Transitions)
            {
                if (way.From != clip.Name) continue;
                var exit = way.ExitTime ?? 0;
                // On a loop, an exit time within one lap comes round again on every lap.
                if (clip.Loop && way.ExitTime <= 1) exit += Math.Floor((_layer.Looked + Epsilon) / clip.Length - exit) + 1;
                if (progress + Epsilon >= exit * clip.Length && way.When.Holds(_actor)) return way;
            }
            _layer.Looked = progress;
            return rival;
        }

        /// <summary>Fades to another run's clip, or else to where the entry clip leads, or else to the entry clip.</summary>
        private TransitionRule? HandBack(double fade)
        {
            foreach (var skill in _actor.Rules.Skills)
            {
                if (_actor.RunOf(skill) is { } run && Play(skill, run, fade)) return null;
            }
            var onward = Array.Find(_rule.Transitions, way => way.From == _rule.Entry && way.ExitTime is null && way.To != null && way.When.Holds(_actor));
            Enter(onward?.To ?? _rule.Entry, onward?.Offset ?? 0, fade, null);
            return onward;
        }

        /// <summary>Enters a clip, and takes the following layers along.</summary>
        private void Enter(string? name, double start, double fade, int? by, double runSpeed = 1)
        {
            var (clip, layer) = (_rule.Clip(name), _layer);
            var speed = Round(runSpeed * Clamp(clip?.Factor.Of(_actor) ?? 1, -FastestClip, FastestClip), 1e4);
            if (clip != null && clip.Speed != 0 && LeadersLapsPerSecond(clip.Name) is double laps) speed = laps * clip.Length / clip.Speed;
            var (rate, length) = ((clip?.Speed ?? 0) * speed, clip?.Length ?? 0);
            var offset = rate < 0 ? length - start : start;
            (layer.Clip, layer.By, layer.Skill, layer.HandBack) = (name, by, null, null);
            (layer.Entered, layer.Offset, layer.Travelled, layer.Looked, layer.Speed, layer.Fade) = (_actor.Tick, offset, start, start, speed, fade);
            layer.IsInterruptible = !(by is int index) || _rule.Transitions[index].IsInterruptible;
            // Heard starts just short of the offset, so that a clip event which is exactly there still passes.
            layer.Heard = offset + (rate < 0 ? 2 : -2) * Epsilon;
            _actor.Emit(new PredictedClip { Layer = _rule, Clip = name, Offset = offset, Fade = fade, Speed = speed, By = by });
            foreach (var other in _actor.Rules.Layers)
            {
                if (other.Controller != _rule.Controller || other.Follows != _rule.Name) continue;
                var scale = length != 0 ? (other.Clip(name)?.Length ?? 0) / length : 1;
                new LayerMachine(_actor, other).Enter(name, start * scale, fade, null);
            }
        }

        /// <summary>Returns the pace of the layer that this one follows, if it is in this clip. The two keep in step.</summary>
        private double? LeadersLapsPerSecond(string clip)
        {
            if (!(Array.Find(_actor.Rules.Layers, other => other.Controller == _rule.Controller && other.Name == _rule.Follows) is { } leader)) return null;
            var (led, ledClip) = (_actor.State.Layers[leader.Key], leader.Clip(clip));
            return led.Clip == clip && ledClip?.Length > 0 ? ledClip.Speed * led.Speed / ledClip.Length : (double?)null;
        }

        private void PassEvents(ClipRule clip)
        {
            var sign = clip.Speed * _layer.Speed < 0 ? -1 : 1;
            var since = sign * _layer.Heard;
            _layer.Heard = _layer.Offset + Elapsed * clip.Speed * _layer.Speed;
            double Occurs(double at) => sign * at + (clip.Loop ? Math.Floor((since + Epsilon - sign * at) / clip.Length) + 1 : 0) * clip.Length;
            var passed = clip.Events.Where(mark => Occurs(mark.At) > since + Epsilon && Occurs(mark.At) <= sign * _layer.Heard + Epsilon);
            foreach (var mark in passed.OrderBy(mark => Occurs(mark.At)))
            {
                _actor.Emit(new PredictedClipMark { Layer = _rule, Clip = clip.Name, Name = mark.Name, Value = mark.Value });
            }
        }
    }
}
