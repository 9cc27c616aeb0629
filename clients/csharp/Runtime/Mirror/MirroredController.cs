using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>
    /// The client's copy of one animation controller. The server sends an event when a layer enters a clip, and nothing
    /// while the clip plays, so the client works out the playback position from the controller's clock.
    /// </summary>
    internal sealed class MirroredController
    {
        private readonly GameInfo _game;

        // The uid and settings in this state are kept up to date. Its layers are not, and are in _clips instead.
        private readonly ControllerState _state;

        // For each layer, the last ActiveClip that the server sent, and what the controller's clock read at that moment.
        private readonly Dictionary<string, (ActiveClip Clip, double At)> _clips = new Dictionary<string, (ActiveClip, double)>();

        // The last tick on which an event showed that the controller updated.
        private long _synced;

        // What the controller's clock read, in seconds, on the tick when its settings last changed.
        private (long Tick, double Time) _anchor;

        public MirroredController(GameInfo game, ControllerState state)
        {
            (_game, _state) = (game, state);
            _synced = (long)Math.Round(state.SyncTime * game.TickRate);
            _anchor = (_synced, 0);
            foreach (var layer in state.Layers) Enter(_synced, layer);
        }

        public long Synced => _synced;

        public IReadOnlyList<LayerInfo> Layers =>
            _state.Asset != null && _game.Controllers.TryGetValue(_state.Asset, out var layers) ? layers : Array.Empty<LayerInfo>();

        public void Configure(ControllerEvent settings)
        {
            _anchor = (settings.Tick, TimeAt(settings.Tick));
            _synced = settings.Tick;
            if (settings.Asset != _state.Asset) _clips.Clear();
            (_state.Asset, _state.Fps) = (settings.Asset, settings.Fps);
            (_state.Speed, _state.Enabled) = (settings.Speed, settings.Enabled);
        }

        public void Enter(long tick, ActiveClip clip)
        {
            _synced = tick;
            _clips[clip.Layer] = (clip, TimeAt(tick));
        }

        /// <summary>Changes the speed and weights of a layer's clip, which plays on from its position.</summary>
        public void Remix(MixEvent mix)
        {
            if (Playing(mix.Layer, mix.Tick) is { } clip) Enter(mix.Tick, clip.With(mix));
        }

        /// <summary>Returns what a layer plays at a moment that may lie between two ticks. It ignores fps.</summary>
        public ActiveClip Playing(LayerInfo layer, double tick) => _clips.TryGetValue(layer.Name, out var held)
            ? held.Clip.After(layer, Math.Max(0, TimeAt(tick) - held.At))
            : new ActiveClip(default).After(layer, 0);

        public ActiveClip? Playing(string layer, double tick) => Layer(layer) is { } info ? Playing(info, tick) : (ActiveClip?)null;

        public LayerInfo? Layer(string name)
        {
            var layers = Layers;
            for (var i = 0; i < layers.Count; i++)
            {
                if (layers[i].Name == name) return layers[i];
            }
            return null;
        }

        /// <summary>Returns the state that the server shows at the end of a tick: that of the last update.</summary>
        public ControllerState State(long tick)
        {
            var synced = LastSync(tick);
            var layers = new ActiveClip[Layers.Count];
            for (var i = 0; i < layers.Length; i++) layers[i] = Playing(Layers[i], synced);
            var state = _state.Copy();
            state.Terminated = layers.Length > 0 && Array.TrueForAll(layers, layer => layer.ActionClip is null);
            state.SyncTime = (double)synced / _game.TickRate;
            state.Layers = layers;
            return state;
        }

        private double TimeAt(double tick) =>
            _anchor.Time + (_state.Enabled ? (tick - _anchor.Tick) * _state.Speed / _game.TickRate : 0);

        /// <summary>Returns the last tick, up to this one, on which the controller updated. A low fps skips ticks.</summary>
        private long LastSync(long tick)
        {
            if (!_state.Enabled) return _synced;
            var (rate, fps) = (_game.TickRate, _state.Fps);
            return Math.Max(_synced, fps > 0 ? (long)Math.Ceiling(Math.Floor(tick * fps / rate) * rate / fps) : tick);
        }
    }
}
