using System;
using UnityEngine;

namespace Castline.Unity
{
    /// <summary>Joins a room and keeps it up to date, on every platform. Other components use its <see cref="Room"/>.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class CastlineRoom : MonoBehaviour
    {
        [Tooltip("The room's address. A page that is served over HTTPS needs a wss:// address.")]
        public string Url = "ws://127.0.0.1:8000/v1/rooms/arena/ws";

        [Tooltip("The display name with which to join as a guest.")]
        public string PlayerName = "";

        [Tooltip("Untick this to call Join yourself, for example once your backend has given you a ticket.")]
        public bool JoinsOnStart = true;

        private WebGLTransport? _browser;

        /// <summary>Raised by each <see cref="Join"/>, before the room has any event. Add the room's handlers here.</summary>
        public event Action<Room>? Joining;

        /// <summary>The room, or null before the first <see cref="Join"/>.</summary>
        public Room? Room { get; private set; }

        /// <summary>Leaves any room that was joined before, and joins the room at <see cref="Url"/>.</summary>
        public Room Join(JoinOptions? options = null)
        {
            Room?.Leave();
            options ??= new JoinOptions { Name = PlayerName == "" ? null : PlayerName };
            // The editor has .NET's sockets, even while it builds for WebGL.
            if (Application.platform == RuntimePlatform.WebGLPlayer) options.Transport ??= _browser ??= new WebGLTransport();
            var room = Room = Room.Join(Url, options);
            room.On<ClosedEvent>(closed =>
            {
                if (closed.Error != null) Debug.LogWarning($"Castline: {closed.Message}", this);
            });
            Joining?.Invoke(room);
            return room;
        }

        private void Start()
        {
            if (JoinsOnStart && Room is null) Join();
        }

        private void Update()
        {
            _browser?.Poll();
            Room?.Poll();
        }

        private void OnDestroy() => Room?.Leave();
    }
}
