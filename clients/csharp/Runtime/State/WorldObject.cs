using System.Runtime.InteropServices;

namespace Castline
{
    // The other properties are generated, in Generated/State.cs. These two are the client's own.
    [StructLayout(LayoutKind.Auto)]
    public partial struct WorldObject
    {
        /// <summary>
        /// Whether this is a projectile of the player's that the server has not reported yet. Its uid is then negative.
        /// </summary>
        public bool Predicted { get; internal set; }

        /// <summary>The uid of the predicted projectile whose place this one has taken, if any.</summary>
        public long? Replaces { get; internal set; }
    }
}
