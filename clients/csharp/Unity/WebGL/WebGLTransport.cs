using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Castline.Unity
{
    /// <summary>
    /// Opens sockets through the browser, in a WebGL build. <see cref="CastlineRoom"/> uses it by itself. To use it
    /// with a <see cref="Room"/> of your own, call <see cref="Poll"/> before each <see cref="Room.Poll"/>.
    /// </summary>
    /// <remarks>
    /// C# asks CastlineSockets.jslib what has happened, and is never called back, because the way to call C# from
    /// JavaScript differs between versions of Unity.
    /// </remarks>
    public sealed class WebGLTransport : ITransport
    {
        // What CastlineNext returns, other than the length of a message. A close is minus its code.
        private const int NothingNew = -1;
        private const int HasOpened = -2;

        private readonly List<Link> _links = new List<Link>();

        /// <inheritdoc/>
        public ILink Open(string url, string subprotocol, ILinkListener listener)
        {
            var link = new Link(CastlineOpen(url, $"castline.v2.msgpack,{subprotocol}"), listener);
            _links.Add(link);
            return link;
        }

        /// <summary>Passes on what the browser's sockets have received since the last call.</summary>
        public void Poll() => _links.RemoveAll(link => !link.Drain());

#if UNITY_WEBGL && !UNITY_EDITOR
        [DllImport("__Internal")]
        private static extern int CastlineOpen(string url, string subprotocols);

        [DllImport("__Internal")]
        private static extern int CastlineNext(int socket);

        [DllImport("__Internal")]
        private static extern void CastlineTake(int socket, [Out] byte[] message);

        [DllImport("__Internal")]
        private static extern void CastlineSend(int socket, byte[] message, int length);

        [DllImport("__Internal")]
        private static extern void CastlineClose(int socket, int code);
#else
        // The linker of any other platform would fail on functions that only the browser has.
        private static int CastlineOpen(string url, string subprotocols) =>
            throw new NotSupportedException("WebGLTransport works only in a WebGL build; leave JoinOptions.Transport unset");

        private static int CastlineNext(int socket) => throw new NotSupportedException();

        private static void CastlineTake(int socket, byte[] message) => throw new NotSupportedException();

        private static void CastlineSend(int socket, byte[] message, int length) => throw new NotSupportedException();

        private static void CastlineClose(int socket, int code) => throw new NotSupportedException();
#endif

        private sealed class Link : ILink
        {
            private readonly int _socket;
            private readonly ILinkListener _listener;
            private bool _isClosed;

            public Link(int socket, ILinkListener listener) => (_socket, _listener) = (socket, listener);

            public void Send(byte[] message) => CastlineSend(_socket, message, message.Length);

            public void Close(int code)
            {
                _isClosed = true;
                CastlineClose(_socket, code);
            }

            /// <summary>Tells the listener all that has happened, and returns whether more may follow.</summary>
            public bool Drain()
            {
                for (int next; !_isClosed && (next = CastlineNext(_socket)) != NothingNew;)
                {
                    if (next == HasOpened) _listener.Opened();
                    else if (next >= 0)
                    {
                        var message = new byte[next];
                        CastlineTake(_socket, message);
                        _listener.Received(message);
                    }
                    else
                    {
                        _isClosed = true;
                        _listener.Closed(-next);
                    }
                }
                return !_isClosed;
            }
        }
    }
}
