using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Castline
{
    /// <summary>Opens a WebSocket with Nagle's algorithm turned off.</summary>
    /// <remarks>
    /// Nagle's algorithm holds a small message back until the one before it is acknowledged, which can delay an input
    /// by a whole round trip. The ClientWebSocket of .NET turns it off. The one in Mono, and so in Unity, leaves it on
    /// and hides its socket. On Mono this class therefore opens the socket and makes the opening handshake itself. The
    /// runtime still does the TLS and the framing.
    /// </remarks>
    internal static class Connector
    {
        public const string Packed = "castline.v1.msgpack";
        private const string Dense = "castline.v2.msgpack";

        // RFC 6455 fixes this text, which the server hashes together with the client's key.
        private const string AcceptSuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        private const int LargestResponseBytes = 64 * 1024;

        // Mono and IL2CPP report the version of the .NET Framework, which is 4. Later runtimes skip that number.
        private static bool IsMono => Environment.Version.Major == 4;

        /// <summary>Opens a WebSocket. Cancelling <c>abort</c> closes it, whether or not it has opened yet.</summary>
        public static Task<WebSocket> Connect(Uri address, string subprotocol, CancellationToken abort) =>
            IsMono ? ConnectOwnSocket(address, subprotocol, abort) : ConnectClientWebSocket(address, subprotocol, abort);

        /// <summary>Offers dense ticks first. An older server does not know them, and takes the second offer.</summary>
        private static string[] Offers(string subprotocol) => subprotocol == Packed ? new[] { Dense, Packed } : new[] { subprotocol };

        private static async Task<WebSocket> ConnectClientWebSocket(Uri address, string subprotocol, CancellationToken abort)
        {
            var socket = new ClientWebSocket();
            abort.Register(socket.Dispose);
            foreach (var offer in Offers(subprotocol)) socket.Options.AddSubProtocol(offer);
            await socket.ConnectAsync(address, abort);
            return socket;
        }

        private static async Task<WebSocket> ConnectOwnSocket(Uri address, string subprotocol, CancellationToken abort)
        {
            Stream stream = new NetworkStream(await ConnectTcp(address, abort), ownsSocket: true);
            if (address.Scheme == "wss")
            {
                var tls = new SslStream(stream);
                await tls.AuthenticateAsClientAsync(address.IdnHost);
                stream = tls;
            }
            await ShakeHands(stream, address, string.Join(", ", Offers(subprotocol)), abort);
            return WebSocket.CreateFromStream(stream, isServer: false, subprotocol, WebSocket.DefaultKeepAliveInterval);
        }

        /// <summary>Connects to the first of the host's addresses that answers, over IPv4 or IPv6.</summary>
        private static async Task<Socket> ConnectTcp(Uri address, CancellationToken abort)
        {
            var failure = new SocketException((int)SocketError.HostNotFound);
            foreach (var candidate in await Dns.GetHostAddressesAsync(address.IdnHost))
            {
                Socket? socket = null;
                try
                {
                    socket = new Socket(candidate.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    abort.Register(socket.Dispose);
                    await socket.ConnectAsync(candidate, address.Port);
                    return socket;
                }
                catch (SocketException error)
                {
                    socket?.Dispose();
                    failure = error;
                }
            }
            throw failure;
        }

        private static async Task ShakeHands(Stream stream, Uri address, string offers, CancellationToken abort)
        {
            var key = Convert.ToBase64String(Guid.NewGuid().ToByteArray());
            var host = address.HostNameType == UriHostNameType.IPv6 ? address.Host : address.IdnHost;
            var port = address.IsDefaultPort ? "" : $":{address.Port}";
            var request = Encoding.ASCII.GetBytes(
                $"GET {address.PathAndQuery} HTTP/1.1\r\nHost: {host}{port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
                $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\nSec-WebSocket-Protocol: {offers}\r\n\r\n");
            await stream.WriteAsync(request, 0, request.Length, abort);
            var lines = (await ReadResponse(stream, abort)).Split("\r\n");
            using var sha1 = SHA1.Create();
            var proof = Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + AcceptSuffix)));
            var isProven = lines.Any(line =>
                line.StartsWith("Sec-WebSocket-Accept:", StringComparison.OrdinalIgnoreCase) && line.Split(':')[1].Trim() == proof);
            if (!lines[0].StartsWith("HTTP/1.1 101", StringComparison.Ordinal) || !isProven)
            {
                throw new WebSocketException($"the answer was no WebSocket handshake, but began with '{lines[0]}'");
            }
        }

        /// <summary>
        /// Reads an HTTP response's status line and headers. It reads a byte at a time, so that it takes nothing from
        /// the first frame.
        /// </summary>
        private static async Task<string> ReadResponse(Stream stream, CancellationToken abort)
        {
            var (response, next) = (new StringBuilder(), new byte[1]);
            while (response.Length < LargestResponseBytes && await stream.ReadAsync(next, 0, 1, abort) == 1)
            {
                response.Append((char)next[0]);
                if (response.Length >= 4 && response.ToString(response.Length - 4, 4) == "\r\n\r\n") return response.ToString();
            }
            throw new WebSocketException("the server did not finish its answer to the WebSocket handshake");
        }
    }
}
