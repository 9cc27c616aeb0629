using System;

namespace Castline
{
    /// <summary>How to join a room. With no options set, the player joins as a guest.</summary>
    public sealed class JoinOptions
    {
        /// <summary>
        /// A signed ticket from your backend, which says who the player is. Without one, the player joins as a guest.
        /// </summary>
        public string? Ticket { get; set; }

        /// <summary>
        /// The <see cref="Room.ResumeToken"/> of an earlier session, to take that seat back. <see cref="Ticket"/>,
        /// <see cref="Name"/> and <see cref="Spectate"/> are then ignored. If the seat has gone, the join fails with
        /// <c>unauthorized</c> or <c>unknown_room</c>.
        /// </summary>
        public string? Resume { get; set; }

        /// <summary>The display name of a guest. It is ignored when there is a <see cref="Ticket"/>.</summary>
        public string? Name { get; set; }

        /// <summary>
        /// Whether a guest only watches, and gets no actor. It is ignored when there is a <see cref="Ticket"/>.
        /// </summary>
        public bool Spectate { get; set; }

        /// <summary>
        /// The id of an actor to <see cref="Room.Follow"/> from the start. The actor need not be in the room yet.
        /// </summary>
        public string? Follow { get; set; }

        /// <summary>
        /// The game's name, for a server that has several. A room that a guest opens gets this game, and a room that
        /// plays another refuses the join with <c>wrong_game</c>.
        /// </summary>
        public string? Game { get; set; }

        /// <summary>
        /// The version of the game that this client was built for. A room of another version refuses the join with
        /// <c>wrong_version</c>.
        /// </summary>
        public string? Version { get; set; }

        /// <summary>
        /// Whether the server also sends every actor's whole state ten times a second. The default is false.
        /// </summary>
        public bool Snapshots { get; set; }

        /// <summary>
        /// How many seconds to keep trying to reconnect after the connection drops, or to <see cref="Resume"/>. The
        /// default is 30.
        /// </summary>
        public double ResumeFor { get; set; } = 30;

        /// <summary>
        /// How many seconds in the past other actors are drawn, from 0 to 1, so that network jitter does not make them
        /// jump. The default is two ticks, or more in a game with a <c>send_rate</c>. If you set this, the events that
        /// show other actors moving and acting wait for as long.
        /// </summary>
        public double? Interpolation { get; set; }

        /// <summary>
        /// Whether the client shows the player's walk and skills ahead of the server. With false, the server does not
        /// send the rules for that. The default is true.
        /// </summary>
        public bool Predict { get; set; } = true;

        /// <summary>
        /// Opens the sockets. The default is <see cref="WebSocketTransport"/>, which does not work on WebGL.
        /// </summary>
        public ITransport? Transport { get; set; }

        /// <summary>
        /// Reads a monotonic clock, in seconds. Tests set this to control time. It is also called on the transport's
        /// threads, so it must be thread-safe.
        /// </summary>
        public Func<double>? Seconds { get; set; }
    }
}
