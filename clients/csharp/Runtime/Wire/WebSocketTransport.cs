using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Castline
{
    /// <summary>
    /// The default transport, which runs a WebSocket on the thread pool. It does not work on WebGL.
    /// </summary>
    public sealed class WebSocketTransport : ITransport
    {
        /// <inheritdoc/>
        public ILink Open(string url, string subprotocol, ILinkListener listener)
        {
#if UNITY_WEBGL && !UNITY_EDITOR
            throw new NotSupportedException("WebGL has no ClientWebSocket, so join with CastlineRoom, or set JoinOptions.Transport to a WebGLTransport");
#else
            var (link, address) = (new Link(), new Uri(url));
            Task.Run(() => link.Run(address, subprotocol, listener));
            return link;
#endif
        }

        /// <summary>One socket, with a task that reads from it and a task that writes to it.</summary>
        private sealed class Link : ILink
        {
            private const int AbnormalClose = 1006;
            // How long the closing handshake may take before the socket is aborted.
            private const int CloseMilliseconds = 2000;

            private readonly ConcurrentQueue<byte[]> _outbox = new ConcurrentQueue<byte[]>();
            private readonly SemaphoreSlim _work = new SemaphoreSlim(0);
            private readonly CancellationTokenSource _abort = new CancellationTokenSource();
            private volatile int _closeCode = (int)WebSocketCloseStatus.NormalClosure;

            public void Send(byte[] message)
            {
                _outbox.Enqueue(message);
                _work.Release();
            }

            // Waking the writer without queueing a message tells it to close, once it has sent what is already queued.
            public void Close(int code)
            {
                _closeCode = code;
                _work.Release();
                _abort.CancelAfter(CloseMilliseconds);
            }

            public async Task Run(Uri address, string subprotocol, ILinkListener listener)
            {
                try
                {
                    using var socket = await Connector.Connect(address, subprotocol, _abort.Token);
                    listener.Opened();
                    var writing = Write(socket);
                    var code = await Read(socket, listener);
                    Close(code);
                    listener.Closed(code);
                    await writing;
                }
                catch (Exception error)
                {
                    _abort.Cancel();
                    listener.Closed(AbnormalClose, error.GetBaseException().Message);
                }
            }

            private async Task<int> Read(WebSocket socket, ILinkListener listener)
            {
                var buffer = new ArraySegment<byte>(new byte[16 * 1024]);
                using var message = new MemoryStream();
                while (true)
                {
                    var part = await socket.ReceiveAsync(buffer, _abort.Token);
                    if (part.MessageType == WebSocketMessageType.Close) return (int?)part.CloseStatus ?? AbnormalClose;
                    message.Write(buffer.Array, 0, part.Count);
                    if (!part.EndOfMessage) continue;
                    listener.Received(message.ToArray());
                    message.SetLength(0);
                }
            }

            private async Task Write(WebSocket socket)
            {
                try
                {
                    await _work.WaitAsync(_abort.Token);
                    while (_outbox.TryDequeue(out var message))
                    {
                        var bytes = new ArraySegment<byte>(message);
                        await socket.SendAsync(bytes, WebSocketMessageType.Binary, true, _abort.Token);
                        await _work.WaitAsync(_abort.Token);
                    }
                    await socket.CloseOutputAsync((WebSocketCloseStatus)_closeCode, "", _abort.Token);
                }
                catch (Exception)
                {
                    // The reader reports the failure. It gets a moment first to receive the server's reason for
                    // closing.
                    _abort.CancelAfter(CloseMilliseconds);
                }
            }
        }
    }
}
