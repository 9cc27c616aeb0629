using System.Linq;
using UnityEngine;

namespace Castline.Unity
{
    /// <summary>Keeps its object where one actor's body is. Put it on the root of an actor's prefab.</summary>
    [DefaultExecutionOrder(-80)]
    public sealed class CastlineActor : MonoBehaviour
    {
        [Tooltip("In 3D, the game's x and y are Unity's x and z, and the object faces +z. In 2D, they are x and y, and it faces +x.")]
        public bool Is2D;

        [Tooltip("Untick this for a sprite that should stay upright.")]
        public bool Turns = true;

        /// <summary>The actor's room, or null until <see cref="Bind"/>. A spawner binds the actor before <c>Start</c>.</summary>
        public Room? Room { get; private set; }

        /// <summary>The actor's id, or null until <see cref="Bind"/>.</summary>
        public string? Id { get; private set; }

        /// <summary>Whether the room has this actor now, so that its state can be read.</summary>
        public bool IsPresent => Room != null && Room.Actors.Contains(Id);

        /// <summary>Says which actor this object shows, and places the object.</summary>
        public void Bind(Room room, string actor)
        {
            (Room, Id) = (room, actor);
            Update();
        }

        private void Update()
        {
            if (!IsPresent || Room!.Pose(Id) is not { } pose) return;
            var (x, y, facing, at) = ((float)pose.X, (float)pose.Y, (float)pose.Facing, transform.localPosition);
            transform.localPosition = Is2D ? new Vector3(x, y, at.z) : new Vector3(x, at.y, y);
            // The game's angles run anticlockwise from +x. Unity's turns about y run clockwise from +z.
            if (Turns) transform.localEulerAngles = Is2D ? new Vector3(0, 0, facing) : new Vector3(0, 90 - facing, 0);
        }
    }
}
