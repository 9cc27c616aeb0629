using System.Collections.Generic;

namespace Castline
{
    /// <summary>
    /// Copies of one actor's controllers, each from just before a tick that changed the controller. With these, the
    /// actor's clips can be drawn at the same past moment as its body.
    /// </summary>
    internal sealed class ClipTrail
    {
        private readonly GameInfo _game;
        private readonly List<(string Name, long Until, MirroredController Controller)> _copies = new List<(string, long, MirroredController)>();

        public ClipTrail(GameInfo game) => _game = game;

        /// <summary>Copies a controller that a tick is about to change, unless that tick has changed it already.</summary>
        public void Keep(string name, MirroredController controller, long tick)
        {
            while (_copies.Count > 0 && _copies[0].Until < tick - Trail.KeptSeconds * _game.TickRate) _copies.RemoveAt(0);
            if (At(name, tick - 1) is null) _copies.Add((name, tick, new MirroredController(_game, controller.State(controller.Synced))));
        }

        /// <summary>Returns a controller as it was at a recent moment, or null if it has not changed since.</summary>
        public MirroredController? At(string name, double tick)
        {
            foreach (var copy in _copies)
            {
                if (copy.Name == name && tick < copy.Until) return copy.Controller;
            }
            return null;
        }
    }
}
