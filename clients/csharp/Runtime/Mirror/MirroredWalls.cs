using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>
    /// The client's copy of one room's walls: those that always stand, the closed doors, and those that effects have
    /// put up.
    /// </summary>
    internal sealed class MirroredWalls
    {
        private readonly IReadOnlyList<Wall> _fixed;
        // The results of Segments since the last change, by how many of the standing walls they include.
        private readonly Dictionary<int, Wall[]> _cache = new Dictionary<int, Wall[]>();

        public MirroredWalls(GameInfo game, RoomState room)
        {
            _fixed = game.Space?.Walls ?? Array.Empty<Wall>();
            Standing = room.Walls;
        }

        /// <summary>The closed doors and the walls that effects have put up, in order of uid.</summary>
        public IReadOnlyList<StandingWall> Standing { get; private set; }

        public void Apply(WallEvent changed)
        {
            var others = Standing.Where(wall => wall.Uid != changed.Wall.Uid);
            Standing = (changed.Change == "up" ? others.Append(changed.Wall) : others).OrderBy(wall => wall.Uid).ToArray();
            _cache.Clear();
        }

        /// <summary>
        /// Returns every segment that a body moves against on a tick, in the server's order. The tick may be in the future.
        /// </summary>
        public Wall[] Segments(long tick)
        {
            var lasting = 0;
            for (var i = 0; i < Standing.Count; i++)
            {
                if (Stands(Standing[i], tick)) lasting++;
            }
            return _cache.TryGetValue(lasting, out var segments) ? segments : _cache[lasting] = Collect(tick);
        }

        private static bool Stands(StandingWall wall, long tick) => wall.Ends is null || tick < wall.Ends;

        // The lambda is in a method of its own, so that a call that finds its answer in the cache makes no garbage.
        private Wall[] Collect(long tick) =>
            _fixed.Concat(Standing.Where(wall => Stands(wall, tick)).SelectMany(wall => wall.Segments)).ToArray();
    }
}
