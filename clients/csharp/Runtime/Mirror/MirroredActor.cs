using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>The client's copy of one actor, which events keep up to date.</summary>
    internal sealed class MirroredActor
    {
        private readonly GameInfo _game;
        private readonly bool _isOwn;
        private readonly string? _firstController;

        // The state as it was sent. Events change it in place, except for the tables, which have their own fields.
        private readonly ActorState _state;
        private readonly Dictionary<string, double> _maxima;
        private readonly Dictionary<string, MirroredController> _controllers;
        private readonly ClipTrail _clipTrail;
        private Dictionary<string, double> _stats;
        private Dictionary<string, Holder?> _channels;
        private Dictionary<string, SkillState> _skills;

        /// <summary>If this replaces an earlier copy of the actor, pass that copy, so that nothing jumps.</summary>
        public MirroredActor(GameInfo game, Data state, bool isOwn, long tick, MirroredActor? earlier)
        {
            (_game, _isOwn, _state) = (game, isOwn, new ActorState(state));
            Kind = game.Kinds.TryGetValue(_state.Kind, out var kind) ? kind : new KindInfo(default);
            Actions = new Dictionary<string, bool>(_state.Actions);
            SkillOrder = state["skills"].Keys.ToList();
            // An actor that has changed kind may have lost its body.
            Trail = earlier is null || _state.Body is null ? new Trail(game.TickRate) : earlier.Trail;
            _stats = new Dictionary<string, double>(_state.Stats);
            _maxima = new Dictionary<string, double>(_state.Maxima);
            _channels = new Dictionary<string, Holder?>(_state.Channels);
            _skills = new Dictionary<string, SkillState>(_state.Skills);
            _controllers = _state.Controllers.ToDictionary(named => named.Key, named => new MirroredController(game, named.Value));
            _firstController = state["controllers"].Keys.FirstOrDefault();
            if (_state.Body is { } body) Trail.Add(tick, body, earlier is null);
            _clipTrail = earlier?._clipTrail ?? new ClipTrail(game);
            if (earlier is null || isOwn) return;
            foreach (var (name, replaced) in earlier._controllers) _clipTrail.Keep(name, replaced, tick);
        }

        public string Id => _state.Actor;
        public KindInfo Kind { get; }
        public string? Team => _state.Team;
        public string? Target => _state.Target;
        public Dictionary<string, bool> Actions { get; }

        /// <summary>The ids of the actor's skills, in the order of their slots.</summary>
        public List<string> SkillOrder { get; }
        public Trail Trail { get; }

        public double Stat(string stat) => _stats.GetValueOrDefault(stat);

        public Holder? HolderOf(string? channel) => channel is null ? null : _channels.GetValueOrDefault(channel);

        public Cooldown? CooldownOf(string skill) => _skills.GetValueOrDefault(skill)?.Cooldown;

        /// <summary>Finds an animation controller by name. Null stands for the actor's first controller.</summary>
        public MirroredController? Controller(string? name) => _controllers.GetValueOrDefault(name ?? _firstController ?? "");

        /// <summary>Finds another actor's controller as it was at a recent moment.</summary>
        public MirroredController? ControllerAt(string? name, double tick) => _clipTrail.At(name ?? _firstController ?? "", tick) ?? Controller(name);

        /// <summary>Copies a skill's state on a tick. No event comes when a cooldown or a combo window runs out.</summary>
        public SkillState? Skill(string name, long tick)
        {
            var skill = _skills.GetValueOrDefault(name)?.Copy();
            if (skill is null) return null;
            if (tick >= skill.Cooldown?.Ends) skill.Cooldown = null;
            if (tick > skill.ComboEnds) ResetToIdle(name, skill);
            if (!_isOwn && skill.Phase == Phase.Idle) skill.State = null;
            return skill;
        }

        /// <summary>Returns the state that the server would show at the end of a tick, if no further event came.</summary>
        public ActorState State(long tick)
        {
            var state = _state.Copy();
            state.Body = Trail.Latest(tick);
            state.Stats = new Dictionary<string, double>(_stats);
            state.Maxima = new Dictionary<string, double>(_maxima);
            state.Actions = new Dictionary<string, bool>(Actions);
            state.Channels = new Dictionary<string, Holder?>(_channels);
            state.Skills = SkillOrder.ToDictionary(name => name, name => Skill(name, tick)!);
            state.Controllers = _controllers.ToDictionary(named => named.Key, named => named.Value.State(tick));
            return state;
        }

        /// <summary>Returns a view of this actor that has skills, stats and channels of its own, which an action changes.</summary>
        public MirroredActor With(Action<Dictionary<string, SkillState>, Dictionary<string, double>, Dictionary<string, Holder?>> change)
        {
            var view = (MirroredActor)MemberwiseClone();
            (view._skills, view._stats, view._channels) = (new(_skills), new(_stats), new(_channels));
            change(view._skills, view._stats, view._channels);
            return view;
        }

        /// <summary>Clears every reference to actors that have despawned. The server sends no events for that.</summary>
        public void Forget(HashSet<string?> gone)
        {
            if (gone.Contains(_state.Target)) _state.Target = null;
            foreach (var skill in _skills.Values)
            {
                if (gone.Contains(skill.Target)) skill.Target = null;
            }
            _state.Statuses = _state.Statuses.Select(status => gone.Contains(status.Source) ? status.WithoutSource() : status).ToArray();
        }

        public void Apply(GameEvent happened)
        {
            switch (happened)
            {
                case ActionEvent action:
                    Actions[action.Action] = action.Pressed;
                    break;
                case ChannelEvent channel:
                    _channels[channel.Channel] = channel.Holder;
                    break;
                case StatEvent stat:
                    _stats[stat.Stat] = stat.Value;
                    if (stat.Max is double max) _maxima[stat.Stat] = max;
                    break;
                case TargetEvent targeting:
                    _state.Target = targeting.Target;
                    break;
                case SeatEvent seating:
                    _state.Seat = seating.Seat;
                    break;
                case RenameEvent rename:
                    _state.Name = rename.Name;
                    break;
                case CueEvent cue:
                    _state.Cues = Mirror.WithCue(_state.Cues, cue.Cue);
                    break;
                case MotionEvent motion:
                    Trail.Add(motion.Tick, motion.Motion, motion.Placed);
                    break;
                case StatusEvent change:
                    var others = _state.Statuses.Where(status => status.Uid != change.Uid);
                    _state.Statuses = (change.State is null ? others : others.Append(change.State)).OrderBy(status => status.Uid).ToArray();
                    break;
                case ClipEvent clip:
                    AboutToChange(clip.Controller, clip.Tick)?.Enter(clip.Tick, clip.Clip);
                    break;
                case MixEvent mix:
                    AboutToChange(mix.Controller, mix.Tick)?.Remix(mix);
                    break;
                case ControllerEvent settings:
                    AboutToChange(settings.Controller, settings.Tick)?.Configure(settings);
                    break;
                case SkillEvent grant:
                    _skills.Remove(grant.Skill);
                    SkillOrder.Remove(grant.Skill);
                    if (grant.Change != "added") break;
                    ResetToIdle(grant.Skill, _skills[grant.Skill] = new SkillState(default));
                    SkillOrder.Add(grant.Skill);
                    break;
                default:
                    ApplyToSkill(happened);
                    break;
            }
        }

        /// <summary>Returns the controller that an event changes, after keeping a copy from which to draw the past.</summary>
        private MirroredController? AboutToChange(string name, long tick)
        {
            var controller = Controller(name);
            if (controller != null && !_isOwn) _clipTrail.Keep(name, controller, tick);
            return controller;
        }

        private void ApplyToSkill(GameEvent happened)
        {
            switch (happened)
            {
                case PhaseEvent { Phase: Phase.Idle or Phase.Interrupted } ended when _skills.TryGetValue(ended.Skill, out var skill):
                    ResetToIdle(ended.Skill, skill);
                    break;
                case PhaseEvent phase when _skills.TryGetValue(phase.Skill, out var skill):
                    (skill.State, skill.Phase, skill.Target) = (phase.State, phase.Phase, phase.Target);
                    (skill.Started, skill.Ends, skill.ComboEnds) = (phase.Tick, phase.Ends, null);
                    if (phase.Phase == Phase.Requested) skill.Waiting = null;
                    break;
                case RequestEvent request when _skills.TryGetValue(request.Skill, out var skill):
                    skill.Waiting = request.Waiting;
                    break;
                case CooldownEvent cooldown when _skills.TryGetValue(cooldown.Skill, out var skill):
                    skill.Cooldown = new Cooldown(cooldown.Tick, cooldown.Ends);
                    break;
                case CooldownKeptEvent kept when _skills.TryGetValue(kept.Skill, out var skill):
                    skill.Cooldown = new Cooldown(kept.Started, kept.Ends);
                    break;
                case ComboEvent combo when _skills.TryGetValue(combo.Skill, out var skill):
                    (skill.State, skill.ComboEnds) = (combo.State, combo.Ends);
                    break;
                case ChargesEvent charges when _skills.TryGetValue(charges.Skill, out var skill):
                    (skill.Charges, skill.Recharged) = (charges.Charges, charges.Recharged);
                    break;
                case BlockersEvent blockers when _skills.TryGetValue(blockers.Skill, out var skill):
                    (skill.Blockers, skill.Message) = (blockers.Blockers, blockers.Message);
                    break;
            }
        }

        private void ResetToIdle(string name, SkillState skill)
        {
            skill.State = _game.Skills.TryGetValue(name, out var info) ? info.States.FirstOrDefault()?.Id : name;
            (skill.Phase, skill.Started, skill.Ends, skill.Target, skill.ComboEnds) = (Phase.Idle, null, null, null, null);
        }
    }
}
