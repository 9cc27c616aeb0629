using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline.Predicting
{
    /// <summary>
    /// Plays the player's own actor on from a state that the server sent, one tick at a time. Make a new one to start
    /// again from a newer state.
    /// </summary>
    /// <remarks>
    /// This folder is a port of the part of the server's tick that one actor's skills need. It does no I/O and reads no
    /// clock. docs/reference/predictor.md specifies it, and protocol/vectors/prediction.json holds it to the server.
    /// </remarks>
    internal sealed class Predictor
    {
        private const int MostQueuedValues = 4;

        private readonly State _state;
        private readonly List<KeyValuePair<string, double[]>> _waitingInputs = new();

        // For each of the rules' actions, what it does on this tick.
        private readonly (double Value, double Before, string[] Used, bool IsTriggered, bool IsReleased)[] _polled;

        /// <summary>The state and the body are the actor's at the end of the tick. They are copied, and not changed.</summary>
        public Predictor(Rules rules, State state, BodyMotion body, long tick, IWorld world)
        {
            Actor = new Actor(rules, state, body, tick, world);
            (Skills, _state) = (new Skills(Actor), Actor.State);
            _polled = new (double, double, string[], bool, bool)[rules.Actions.Length];
        }

        public Actor Actor { get; }
        public Skills Skills { get; }

        /// <summary>Runs the next tick, with the commands that reach the server in time for it.</summary>
        public void Step(List<Message> commands)
        {
            Actor.Tick++;
            var orders = (Action?)null;
            foreach (var command in commands) orders += Take(command);
            Actor.RunTimers();
            Settle();
            foreach (var skill in Actor.Rules.Skills)
            {
                if (Actor.RunOf(skill) is { } run) Skills.Runs.Advance(skill, run);
            }
            Skills.Serve();
            Actor.Steer();
            RunActions();
            orders?.Invoke();
            Skills.Serve();
            foreach (var skill in Actor.Rules.Skills)
            {
                if (_state.Requests.TryGetValue(skill.Id, out var request) && request.Closes <= Actor.Tick) _state.Requests.Remove(skill.Id);
            }
            Actor.Move();
            Settle();
            Animate();
        }

        /// <summary>Takes a command in. For a use or a stop, it returns the action that carries the command out later.</summary>
        private Action? Take(Message command)
        {
            var (at, skill) = (command.GetValueOrDefault("at") as Point?, Actor.Rules.Skill(command.GetValueOrDefault("skill") as string));
            switch (command["type"])
            {
                case "input":
                    Queue((string)command["input"]!, (double)command["value"]!);
                    break;
                case "aim":
                    _state.AimAt = at;
                    _state.AimAngle = command.GetValueOrDefault("angle") is double angle ? Numbers.AsFacing(angle) : (double?)null;
                    break;
                case "go_to":
                    Actor.GoTo(at);
                    break;
                case "target":
                    _state.Target = (string?)command["target"];
                    break;
                case "use" when skill != null:
                    var use = new Use { Target = command.TryGetValue("target", out var target) ? (string?)target : _state.Target, Point = at };
                    return () => Skills.Use(skill, use);
                case "stop" when skill != null:
                    return () =>
                    {
                        Skills.Stop(skill);
                        Skills.Serve();
                    };
            }
            return null;
        }

        /// <summary>Queues an input's value. The waiting values alternate between on and off.</summary>
        private void Queue(string input, double value)
        {
            var values = new List<double>(_state.Inputs.GetValueOrDefault(input) ?? new double[1]);
            if (values.Count > 1 && (values[values.Count - 1] == 0) == (value == 0)) values.RemoveAt(values.Count - 1);
            values.Add(value);
            // A full line drops one whole tap.
            if (values.Count - 1 > MostQueuedValues) values.RemoveRange(1, 2);
            _state.Inputs[input] = values.ToArray();
        }

        /// <summary>Launches the projectiles that wait, and interrupts blocked skills, until neither leads to any more.</summary>
        private void Settle()
        {
            do
            {
                while (Skills.Runs.Launches.TryDequeue(out var launch)) launch();
            }
            while (Skills.InterruptBlocked());
        }

        /// <summary>Updates each layer, and then clears the triggers that their transitions have used up.</summary>
        private void Animate()
        {
            var triggers = Array.Empty<string>();
            foreach (var layer in Skills.Runs.Layers)
            {
                if (layer.Update() is { } taken) triggers = triggers.Concat(taken.Triggers).ToArray();
            }
            foreach (var trigger in triggers) Actor.SetBase(trigger, 0);
            if (triggers.Length > 0) Settle();
        }

        /// <summary>Takes the inputs' next values, and stops and uses the skills of the actions released and pressed.</summary>
        private void RunActions()
        {
            _waitingInputs.Clear();
            foreach (var input in _state.Inputs)
            {
                if (input.Value.Length > 1) _waitingInputs.Add(input);
            }
            foreach (var (input, values) in _waitingInputs)
            {
                // An input flips at most once a tick. If the first waiting value does not flip it, the next is taken too.
                _state.Inputs[input] = values.Skip(values.Length > 2 && (values[0] == 0) == (values[1] == 0) ? 2 : 1).ToArray();
            }
            var rules = Actor.Rules.Actions;
            for (var i = 0; i < rules.Length; i++) Poll(i);
            for (var i = 0; i < rules.Length; i++)
            {
                if (_polled[i].Value == _polled[i].Before || !(rules[i].Stat is { } stat)) continue;
                // Releasing the key does not clear a trigger.
                if (_polled[i].Value != 0 || !Actor.Rules.Triggers.ContainsKey(stat)) Actor.SetBase(stat, _polled[i].Value);
            }
            foreach (var action in _polled)
            {
                foreach (var id in action.IsReleased ? action.Used : Array.Empty<string>())
                {
                    if (Actor.Rules.Skill(id) is { } skill) Skills.Stop(skill);
                }
            }
            Skills.Serve();
            for (var i = 0; i < rules.Length; i++)
            {
                if (_polled[i].Value != 0) Press(rules[i].Name, rules[i].Skills, _polled[i].IsTriggered);
            }
        }

        private void Poll(int index)
        {
            var (rule, strongest) = (Actor.Rules.Actions[index], 0.0);
            foreach (var input in rule.Inputs)
            {
                if (Math.Abs(_state.Input(input)) > Math.Abs(strongest)) strongest = _state.Input(input);
            }
            var (wasOn, isValid) = (_state.Actions.TryGetValue(rule.Name, out var was), rule.Valid.Holds(Actor));
            var (value, used) = (isValid ? strongest : 0, wasOn ? was.Used : Array.Empty<string>());
            var isReleased = wasOn && (isValid ? strongest == 0 : was.IsValid);
            if (strongest != 0) _state.Actions[rule.Name] = (isValid, value, isReleased ? Array.Empty<string>() : used);
            else _state.Actions.Remove(rule.Name);
            _polled[index] = (value, was.Value, used, value != 0 && !wasOn, isReleased);
        }

        private void Press(string action, string[] skills, bool isTriggered)
        {
            foreach (var id in skills)
            {
                if (!(Actor.Rules.Skill(id) is { } skill) || !(isTriggered || (skill.AutoRepeat && Skills.IsReady(skill)))) continue;
                var (isValid, value, used) = _state.Actions[action];
                if (!Skills.Use(skill, new Use { Target = _state.Target }) || skill.Toggle || used.Contains(id)) continue;
                _state.Actions[action] = (isValid, value, used.Append(id).ToArray());
            }
        }
    }
}
