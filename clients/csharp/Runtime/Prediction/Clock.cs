using System;
using System.Collections.Generic;
using System.Linq;

namespace Castline
{
    /// <summary>Clock synchronisation: estimates the server's tick between messages.</summary>
    /// <remarks>
    /// <para>
    /// The server skips quiet ticks and the network delays the rest unevenly, so the last tick received is too jerky to
    /// animate by. Each message therefore gives a sample of the offset between the two clocks: its tick, minus the
    /// local time in ticks. Delay can only make that offset smaller, so the largest recent sample is the most accurate.
    /// <see cref="Now"/> is the local time plus that sample. Samples expire, so that the clock follows a lasting change
    /// in the delay.
    /// </para>
    /// <para>
    /// <see cref="Now"/> trails the server by the one-way delay, and a command takes as long again to travel back. A
    /// command therefore reaches the server one round trip later, at <see cref="Arrival"/>, which prediction runs to.
    /// </para>
    /// <para>
    /// A server that has stalled skips the time that it lost, so all its later ticks look late. One late tick may only
    /// be jitter, and after a stalled link the late ticks come in one burst. So the clock steps back only once ticks
    /// have kept coming late for a moment, or a ping that was sent after the first of them has confirmed it.
    /// </para>
    /// </remarks>
    internal sealed class Clock
    {
        // The clock stops this long after the last tick received. The server sends a tick at least once a second, so a
        // longer silence means that the connection has stalled.
        private const double LongestExtrapolationSeconds = 1.5;
        private const double SampleLifetimeSeconds = 2;
        private const int RoundTripsKept = 4;

        // A tick that is this far behind the clock is late. A server catches up by itself on a shorter stall.
        private const double LateSeconds = 0.25;
        private const double ConfirmingSeconds = 0.1;

        private readonly Func<double> _seconds;

        // Recent samples of the offset, oldest first. A sample is dropped when a newer one has at least as large an
        // offset, so the first is always the best and the next takes over when it expires.
        private readonly List<(double At, double Offset)> _samples = new List<(double, double)>();
        private readonly Queue<double> _roundTrips = new Queue<double>();
        private int _tickRate;
        private long _lastTick;
        private double _highestReading;

        // The local time since which every tick has been late.
        private double? _lateSince;

        public Clock(Func<double> seconds) => _seconds = seconds;

        /// <summary>The round-trip time in seconds. Taking the shortest recent one leaves out jitter.</summary>
        public double Latency { get; private set; }

        /// <summary>What <see cref="Now"/> would be if it ran on through a silence.</summary>
        public double Unstopped => _seconds() * _tickRate + _samples[0].Offset;

        /// <summary>The tick, with a fraction, whose events should be arriving now.</summary>
        public double Now
        {
            get
            {
                if (_samples.Count == 0) return 0;
                var limit = _lastTick + LongestExtrapolationSeconds * _tickRate;
                var estimate = Math.Min(Unstopped, limit);
                return _highestReading = Math.Max(Math.Max(_highestReading, _lastTick), estimate);
            }
        }

        /// <summary>
        /// Returns the tick that the server will be at when a message sent at the tick <c>now</c> reaches it.
        /// </summary>
        public double Arrival(double now) => now + Latency * _tickRate;

        /// <summary>Sets the clock to the tick of a welcome, and forgets the earlier samples and round trips.</summary>
        public void Start(long tick, int tickRate, double at)
        {
            _tickRate = tickRate;
            _roundTrips.Clear();
            StepTo(tick);
            Sample(tick, at);
        }

        /// <summary>
        /// Takes a tick that arrived at the local time <c>at</c>, in seconds. Returns whether it is the first late one,
        /// which calls for a ping.
        /// </summary>
        public bool RecordTick(long tick, double at)
        {
            var wasOnTime = _lateSince is null;
            // A paused room repeats its tick, and the clock stays stopped meanwhile.
            if (tick == _lastTick) Sample(tick, at);
            else Judge(tick, at, at - ConfirmingSeconds);
            return wasOnTime && _lateSince != null;
        }

        /// <summary>Takes a pong, with the local times of its ping and of its arrival, and the tick in it.</summary>
        public void RecordPong(double sent, double at, long? tick)
        {
            RecordRoundTrip(at - sent);
            if (tick is long known && _lateSince <= sent) Judge(known, at, sent);
        }

        public void RecordRoundTrip(double seconds)
        {
            _roundTrips.Enqueue(seconds);
            if (_roundTrips.Count > RoundTripsKept) _roundTrips.Dequeue();
            Latency = _roundTrips.Min();
        }

        /// <summary>Takes a tick, and steps back to it if ticks have been late since <c>confirmedUntil</c>.</summary>
        private void Judge(long tick, double at, double confirmedUntil)
        {
            // The tick is judged by when it arrived, because it may have waited a long time for a poll.
            var expected = Now - (_seconds() - at) * _tickRate;
            if (tick >= expected - LateSeconds * _tickRate) _lateSince = null;
            else if (_lateSince is null) _lateSince = at;
            else if (_lateSince <= confirmedUntil) StepTo(tick);
            Sample(tick, at);
        }

        private void StepTo(long tick)
        {
            (_highestReading, _lateSince) = (tick, null);
            _samples.Clear();
        }

        private void Sample(long tick, double at)
        {
            var offset = tick - at * _tickRate;
            _lastTick = tick;
            _samples.RemoveAll(sample => sample.Offset <= offset || sample.At <= at - SampleLifetimeSeconds);
            _samples.Add((at, offset));
        }
    }
}
