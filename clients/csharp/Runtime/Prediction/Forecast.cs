using System;
using System.Collections.Generic;
using System.Linq;
using Castline.Predicting;

namespace Castline
{
    /// <summary>
    /// Runs the predictor from the last state that the server sent, through the commands that the server has not
    /// answered.
    /// </summary>
    /// <remarks>
    /// Nothing that was predicted earlier is built upon. Each new tick or command has the whole stretch played again, so
    /// a wrong prediction lasts only until the server's word arrives.
    /// </remarks>
    internal sealed class Forecast
    {
        /// <summary>Something that happens within this long of when it was expected is the same thing, early or late.</summary>
        public const double RetimingSeconds = 0.3;
        private const int LongestPredictionSeconds = 2;

        private readonly Mirror _mirror;
        private readonly Surroundings _surroundings;
        private readonly Queue<Data> _early = new Queue<Data>();

        // The commands that await their ack, each with the tick that should run it.
        private List<(Message Command, long Seq, long Tick)> _pending = new List<(Message, long, long)>();
        private Rules? _rules;

        // The tick that should run the latest press or release. Its outcome is shown at once.
        private long _lastPress;
        private Outlook? _played;

        public Forecast(Mirror mirror) => (_mirror, _surroundings) = (mirror, new Surroundings(mirror));

        /// <summary>Whether the server has sent rules, even of a version that this client does not understand.</summary>
        public bool HasHeard { get; private set; }
        public State State { get; private set; } = new State();
        public Rules? Rules => _mirror.Own is null ? null : _rules;

        /// <summary>Takes a prediction message, which counts once the mirror has reached its tick.</summary>
        public void Take(Data message)
        {
            _early.Enqueue(message);
            if (message["tick"].Whole <= _mirror.Tick) CatchUp();
        }

        /// <summary>Applies the messages that the mirror has reached.</summary>
        public void CatchUp()
        {
            while (_early.Count > 0 && _early.Peek()["tick"].Whole <= _mirror.Tick)
            {
                var message = _early.Dequeue();
                if (message["rules"] is { IsNull: false } rules)
                {
                    (_rules, State, HasHeard) = (rules["version"].Whole == Rules.Version ? new Rules(rules) : null, new State(), true);
                }
                if (_rules != null) State.Apply(message["state"]);
            }
            _played = null;
        }

        /// <summary>Takes the commands that await their ack. Those that are new should run on the tick <c>lands</c>.</summary>
        public void Expect(IEnumerable<Message> unacked, long lands)
        {
            var (earlier, next) = (_pending, 0);
            (_pending, _played) = (new List<(Message, long, long)>(), null);
            foreach (var command in unacked.Where(IsPredicted))
            {
                var seq = (long)command["seq"]!;
                while (next < earlier.Count && earlier[next].Seq < seq) next++;
                var isNew = next == earlier.Count || earlier[next].Seq != seq;
                _pending.Add((command, seq, isNew ? lands : earlier[next].Tick));
                if (isNew && !(command["type"] is "aim")) _lastPress = lands;
            }
        }

        /// <summary><c>closed</c> is the last tick that a command given now can no longer reach.</summary>
        public Outlook? Outlook(long closed)
        {
            if (!(Rules is { } rules)) return null;
            var shown = Math.Max(Math.Max(_mirror.Tick, closed), Math.Min(_lastPress, closed + 1));
            var horizon = Math.Min(shown, _mirror.Tick + LongestPredictionSeconds * rules.TickRate);
            return _played?.Horizon == horizon ? _played : _played = Play(rules, _mirror.Own!, horizon);
        }

        /// <summary>Returns the body's pose at the moment <c>arrival</c>, or null if the body is not predicted.</summary>
        public BodyPose? Pose(long closed, double arrival)
        {
            if (!(Outlook(closed) is { Rules: { Body: { } } } outlook)) return null;
            var last = outlook.Bodies.Count - 1;
            var moment = Math.Clamp(arrival - _mirror.Tick, 0, last);
            var body = outlook.Bodies[(int)Math.Ceiling(moment)].After((moment - Math.Ceiling(moment)) / outlook.Rules.TickRate);
            // The facing is that of the tick which runs an aim given now, so that the body follows the mouse at once.
            return new BodyPose(body.X, body.Y, outlook.Bodies[(int)Math.Clamp(closed + 1 - _mirror.Tick, 0, last)].Facing);
        }

        private bool IsPredicted(Message command) => command["type"] is "use" or "stop"
            ? _mirror.Own?.Kind.Buttons.Contains(command["skill"]) == true
            : command["type"] is "input" or "aim" or "target" or "go_to";

        private Outlook Play(Rules rules, MirroredActor own, long horizon)
        {
            var first = _mirror.Tick + 1;
            var bodies = new List<BodyMotion> { own.Trail.Latest(_mirror.Tick) ?? default };
            var predictor = new Predictor(rules, State, bodies[0], _mirror.Tick, _surroundings.Begin(rules));
            var due = new List<Message>();
            void PlayTo(long last)
            {
                while (predictor.Actor.Tick < last)
                {
                    due.Clear();
                    foreach (var (command, _, tick) in _pending)
                    {
                        // A command that is overdue can still run on the very next tick.
                        if (Math.Max(tick, first) == predictor.Actor.Tick + 1) due.Add(command);
                    }
                    predictor.Step(due);
                    bodies.Add(predictor.Actor.Body);
                }
            }
            PlayTo(horizon);
            var actor = PredictedState.Of(own, predictor);
            PlayTo(horizon + (long)Math.Ceiling(RetimingSeconds * rules.TickRate));
            return new Outlook(rules, horizon, predictor.Actor.Events, actor, bodies);
        }
    }

    /// <summary>What the predictor expects, from the last tick that the server sent.</summary>
    internal sealed class Outlook
    {
        public Outlook(Rules rules, long horizon, List<Predicted> events, MirroredActor actor, List<BodyMotion> bodies) =>
            (Rules, Horizon, Events, Actor, Bodies) = (rules, horizon, events, actor, bodies);

        public Rules Rules { get; }

        /// <summary>The last tick that is shown. The events go on a little longer, so that a delayed one is not lost.</summary>
        public long Horizon { get; }
        public List<Predicted> Events { get; }

        /// <summary>The actor at the end of the horizon's tick.</summary>
        public MirroredActor Actor { get; }

        /// <summary>The body at the end of each tick, starting with the last that the server sent.</summary>
        public List<BodyMotion> Bodies { get; }
    }
}
