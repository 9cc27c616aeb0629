using System;
using System.Collections.Generic;

namespace Castline
{
    /// <summary>
    /// Measures round trips: once a second for the clock, and whenever the game calls <see cref="Room.Ping"/>.
    /// </summary>
    internal sealed class Pings
    {
        private const double PeriodSeconds = 1;

        private readonly Connection _connection;
        private readonly Handlers _handlers;
        private readonly Func<double> _seconds;
        private readonly Queue<(long Id, double Sent, Action<double>? Answer)> _unanswered = new Queue<(long, double, Action<double>?)>();
        private long _lastId;
        private double _lastSent;

        public Pings(Connection connection, Handlers handlers, Func<double> seconds) =>
            (_connection, _handlers, _seconds) = (connection, handlers, seconds);

        public void Send(Action<double>? answer = null)
        {
            _unanswered.Enqueue((++_lastId, _lastSent = _seconds(), answer));
            _connection.Send(MessagePack.Encode(new Message("ping") { ["id"] = _lastId }));
        }

        /// <summary>
        /// Sends the regular ping if it is due. Once the connection is over, answers every waiting ping with NaN.
        /// </summary>
        public void Poll()
        {
            if (_connection.IsOver) Answer(_lastId, double.NaN);
            else if (_connection.IsUp && _seconds() >= _lastSent + PeriodSeconds) Send();
        }

        public void TakePong(Data pong, double at, Clock clock)
        {
            var id = pong["id"].Whole;
            foreach (var ping in _unanswered)
            {
                if (ping.Id != id) continue;
                clock.RecordPong(ping.Sent, at, pong["tick"].WholeOrNull);
                Answer(id, at - ping.Sent);
                return;
            }
        }

        /// <summary>
        /// Answers the ping with this id. Earlier pings that were lost with a dropped socket get the same answer.
        /// </summary>
        private void Answer(long id, double trip)
        {
            while (_unanswered.Count > 0 && _unanswered.Peek().Id <= id) _handlers.CallSafely(_unanswered.Dequeue().Answer, trip);
        }
    }
}
