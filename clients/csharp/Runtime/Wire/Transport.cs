// The interfaces between the client and a WebSocket, for games that supply their own sockets.

namespace Castline
{
    /// <summary>
    /// Opens WebSockets. Supply your own in <see cref="JoinOptions.Transport"/> to simulate lag, for example.
    /// </summary>
    public interface ITransport
    {
        /// <summary>
        /// Starts opening a socket, and returns without blocking. This is called again for each reconnection.
        /// </summary>
        /// <param name="url">The address to connect to.</param>
        /// <param name="subprotocol">
        /// The WebSocket subprotocol to ask for. Without it, the server sends JSON, which this client cannot read.
        /// Offer <c>castline.v2.msgpack</c> ahead of it, which takes fewer bytes. The client reads either.
        /// </param>
        /// <param name="listener">What to tell when the socket opens, receives a message or closes.</param>
        ILink Open(string url, string subprotocol, ILinkListener listener);
    }

    /// <summary>
    /// One socket that an <see cref="ITransport"/> has opened. Its methods must not block, and must not throw because
    /// the socket has closed.
    /// </summary>
    public interface ILink
    {
        /// <summary>Sends one binary WebSocket message, after those that were sent before it.</summary>
        void Send(byte[] message);

        /// <summary>Closes the socket with a WebSocket close code.</summary>
        void Close(int code);
    }

    /// <summary>
    /// The client's callbacks, which a transport calls as things happen on its socket. They may be called on any
    /// thread, and take effect in the next <see cref="Room.Poll"/>.
    /// </summary>
    public interface ILinkListener
    {
        /// <summary>Call this once the socket is open and can send.</summary>
        void Opened();

        /// <summary>
        /// Call this with each whole message from the server, in order. The client keeps the array, so do not reuse it.
        /// </summary>
        void Received(byte[] message);

        /// <summary>Call this when the socket has closed.</summary>
        /// <param name="code">The WebSocket close code, or 1006 if the socket broke or never opened.</param>
        /// <param name="cause">Why the socket could not be opened, if known. It goes into the error message.</param>
        void Closed(int code, string? cause = null);
    }
}
