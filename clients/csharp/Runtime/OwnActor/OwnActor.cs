using System;
using System.Collections.Generic;
using Castline.Predicting;

namespace Castline
{
    /// <summary>Shows the clips and projectiles of the player's actor as predicted, and gathers the news of them.</summary>
    internal sealed class OwnActor
    {
        private readonly LocalPlayer _player;
        private readonly Clock _clock;
        private readonly Func<double> _seconds;
        private readonly Announcements _announcements = new Announcements();
        private readonly Dictionary<string, OwnLayer> _layers = new Dictionary<string, OwnLayer>();
        private Mirror _mirror;
        private OwnProjectiles _projectiles;

        public OwnActor(LocalPlayer player, Clock clock, Mirror mirror, Func<double> seconds) =>
            (_player, _clock, _mirror, _seconds, _projectiles) = (player, clock, mirror, seconds, new OwnProjectiles(mirror));

        /// <summary>The events that game code has yet to hear, oldest first.</summary>
        public Queue<GameEvent> News => _announcements.News;

        /// <summary>Starts afresh from the state that a resume has brought.</summary>
        public void Restart(Mirror mirror)
        {
            (_mirror, _projectiles) = (mirror, new OwnProjectiles(mirror));
            _layers.Clear();
        }

        /// <summary>Brings the news up to date, given the events of a tick that has just been applied, if any.</summary>
        public void Review(List<GameEvent>? events = null)
        {
            var (own, now) = (_mirror.Own?.Id, _clock.Now);
            _announcements.Actor = own ?? _announcements.Actor;
            for (var i = 0; own != null && i < events?.Count; i++)
            {
                var made = events[i] as ObjectEvent;
                if ((made is null ? events[i].Actor : made.Object.Source) != own) continue;
                if (_announcements.Confirm(events[i]) is var (id, launch)) _projectiles.Replace(id, launch, made!.Object.Uid, now, _clock.Arrival(now));
            }
            var outlook = _player.Outlook();
            if (outlook is null) _layers.Clear();
            // Following the clips here too means that what Clips returns does not depend on how often it is called.
            foreach (var rule in outlook?.Rules.Layers ?? Array.Empty<LayerRule>()) Show(rule, outlook!);
            _announcements.Review(outlook);
        }

        public WorldObject[] Objects()
        {
            var now = _clock.Now;
            return _projectiles.Objects(_announcements.Launches, now, _clock.Arrival(now));
        }

        /// <summary>Returns the predicted layer in place of a layer that the server has playing on a controller.</summary>
        public ActiveClip Shown(MirroredController controller, ActiveClip playing, Outlook outlook)
        {
            foreach (var rule in outlook.Rules.Layers)
            {
                if (rule.Name != playing.Layer || _mirror.Own?.Controller(rule.Controller) != controller || !(Show(rule, outlook) is { } clip)) continue;
                clip.Weight = playing.Weight;
                return clip;
            }
            return playing;
        }

        private ActiveClip? Show(LayerRule rule, Outlook outlook)
        {
            if (!(_mirror.Own?.Controller(rule.Controller) is { } controller) || !(controller.Layer(rule.Name) is { } info)) return null;
            if (!_player.Forecast.State.Layers.TryGetValue(rule.Key, out var confirmed)) return null;
            // A layer outlasts a change to the rules, unless the controller has another asset now.
            if (!_layers.TryGetValue(rule.Key, out var layer) || layer.Info != info) layer = _layers[rule.Key] = new OwnLayer(rule, info, _mirror.Game.TickRate);
            layer.Rule = rule;
            return layer.Update(controller, confirmed, _mirror.Tick, outlook, _clock.Arrival(_clock.Now), _seconds());
        }
    }
}
