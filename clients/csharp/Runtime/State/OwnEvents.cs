namespace Castline
{
    // The client makes these events about the player's own actor, as soon as it can predict them.

    /// <summary>News of one run of one of the player's skills, which the client has predicted.</summary>
    public abstract class RunEvent : GameEvent
    {
        private protected RunEvent(long tick, string? actor, long run, string skill, string state) : base(tick, actor) =>
            (Run, Skill, State) = (run, skill, state);

        /// <summary>A number that is the same in each event of the run.</summary>
        public long Run { get; }
        public string Skill { get; }
        public string State { get; }
    }

    /// <summary>The client has started a run ahead of the server. It will be confirmed, retimed or rejected.</summary>
    public sealed class RunPredictedEvent : RunEvent
    {
        internal RunPredictedEvent(long tick, string? actor, long run, string skill, string state) : base(tick, actor, run, skill, state)
        {
        }
    }

    /// <summary>The server started the run on the tick that was predicted.</summary>
    public sealed class RunConfirmedEvent : RunEvent
    {
        internal RunConfirmedEvent(long tick, string? actor, long run, string skill, string state) : base(tick, actor, run, skill, state)
        {
        }
    }

    /// <summary>The server started the run, but on another tick than was predicted.</summary>
    public sealed class RunRetimedEvent : RunEvent
    {
        internal RunRetimedEvent(long tick, string? actor, long run, string skill, string state, long by) : base(tick, actor, run, skill, state) =>
            By = by;

        /// <summary>How many ticks later the run started. It is negative if the run started earlier.</summary>
        public long By { get; }
    }

    /// <summary>The run is not going to happen after all.</summary>
    public sealed class RunRejectedEvent : RunEvent
    {
        internal RunRejectedEvent(long tick, string? actor, long run, string skill, string state) : base(tick, actor, run, skill, state)
        {
        }
    }

    /// <summary>
    /// A run of the player's has entered a phase. This comes once, as soon as either the prediction or the server says so.
    /// </summary>
    public sealed class OwnPhaseEvent : GameEvent
    {
        internal OwnPhaseEvent(long tick, string? actor, string skill, string state, Phase phase, bool predicted) : base(tick, actor) =>
            (Skill, State, Phase, Predicted) = (skill, state, phase, predicted);

        public string Skill { get; }
        public string State { get; }
        public Phase Phase { get; }

        /// <summary>Whether the client knew of this before the server reported it.</summary>
        public bool Predicted { get; }
    }

    /// <summary>A clip of the player's has passed one of its events. This comes once, like <see cref="OwnPhaseEvent"/>.</summary>
    public sealed class OwnClipMarkEvent : GameEvent
    {
        internal OwnClipMarkEvent(long tick, string? actor, string controller, string layer, string clip, string name, string? value, bool predicted)
            : base(tick, actor) => (Controller, Layer, Clip, Name, Value, Predicted) = (controller, layer, clip, name, value, predicted);

        public string Controller { get; }
        public string Layer { get; }
        public string Clip { get; }
        public string Name { get; }
        public string? Value { get; }

        /// <summary>Whether the client knew of this before the server reported it.</summary>
        public bool Predicted { get; }
    }
}
