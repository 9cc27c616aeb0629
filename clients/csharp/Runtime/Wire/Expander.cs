using System;
using System.Collections.Generic;
using Fields = System.Collections.Generic.Dictionary<string, object?>;
using Items = System.Collections.Generic.List<object?>;

namespace Castline
{
    /// <summary>
    /// Decodes the messages of a MessagePack socket, in either subprotocol, and expands dense ticks to packed ticks. It
    /// must be given all of the socket's messages, in order.
    /// </summary>
    /// <remarks>
    /// In a dense tick, an event is sent as the number of a form, which is an event with holes, and the values for those
    /// holes. The server sends each form once, before its first use. docs/reference/protocol.md defines the format.
    /// </remarks>
    internal sealed class Expander
    {
        // A tick's first byte holds these two flags and the tick's lowest bits. Other messages begin with 0x80 or more.
        private const int HasAck = 0x40, HasTick = 0x20, TickCycle = 32, FirstOtherMessage = 0x80;

        // Each entry of a tick begins with a head. Below HasActor, the head is a form's number or one of the last three.
        private const int HasActor = 0x80, ShortForms = 112, WholeState = 125, WholeEvent = 126, NewForm = 127;

        // A form's first item says what the form expands to.
        private const int ArrayForm = 0, SpawnForm = 2, MarkForm = 3, StateForm = 4;

        // These are the ways in which the value for a hole is written.
        private const int AnyValue = 0, Thousandths = 1, SignedTwoBytes = 2, SignedThreeBytes = 3;

        private const double SpawnCode = 0;

        private readonly Dictionary<long, Data> _forms = new Dictionary<long, Data>();
        private long _tick;

        /// <summary>
        /// Returns a message as castline.v1.msgpack would have carried it. Throws a FormatException if it is malformed.
        /// </summary>
        public Data Decode(byte[] bytes)
        {
            if (bytes.Length > 0 && bytes[0] < FirstOtherMessage) return new Data(Expand(new MessagePack.Reader(bytes)));
            var message = MessagePack.Decode(bytes);
            _tick = message[0].WholeOrNull ?? _tick;
            if (message["type"].Text == "welcome")
            {
                _tick = message["tick"].Whole;
                _forms.Clear();
                foreach (var form in message["forms"].Items) _forms[_forms.Count] = form;
            }
            return message;
        }

        private static object? Filled(Data form, object? actor, MessagePack.Reader reader)
        {
            var type = form[0].Whole;
            if (type == MarkForm) return form[1].Number + form[2].Number * new Data(actor).Number;
            if (type == ArrayForm)
            {
                var items = new Items((Items)form[1].Value!) { [1] = actor };
                for (var i = 2; !form[i].IsNull; i += 2) items[(int)form[i].Whole] = Hole(form[i + 1].Whole, reader);
                return items;
            }
            var fields = new Fields((Fields)form[1].Value!);
            for (var i = 2; !form[i].IsNull; i += 2) fields[form[i].Name] = Hole(form[i + 1].Whole, reader);
            if (type == SpawnForm) return new Items { SpawnCode, actor, fields };
            fields["actor"] = actor;
            return fields;
        }

        private static object? Hole(long way, MessagePack.Reader reader) => way switch
        {
            AnyValue => reader.Read(0),
            Thousandths => new Data(reader.Read(0)).Number / 1000,
            SignedTwoBytes => (double)reader.Signed(2),
            SignedThreeBytes => (double)reader.Signed(3),
            _ => (object)(double)reader.Unsigned(2),
        };

        /// <summary>Applies a change to a part of a state. The result shares its unchanged parts with <c>old</c>.</summary>
        private static object? Changed(Data old, Data change, Data words)
        {
            if (!(change.Value is Items pairs)) return change.Value is Fields ? change["is"].Value : change.Value;
            if (old.Value is Items oldItems)
            {
                var items = new Items(oldItems);
                for (var i = 0; i < pairs.Count; i += 2)
                {
                    var position = (int)change[i].Whole;
                    if (position == items.Count) items.Add(null);
                    items[position] = Changed(old[position], change[i + 1], words);
                }
                return items;
            }
            // A dictionary would put a new key in the place of a removed one, so keys are removed last.
            var fields = old.Value is Fields oldFields ? new Fields(oldFields) : new Fields();
            var removed = new List<string>();
            for (var i = 0; i < pairs.Count; i += 2)
            {
                var key = change[i].Text ?? words[(int)change[i].Whole].Name;
                if (change[i + 1].Value is Fields { Count: 0 }) removed.Add(key);
                else fields[key] = Changed(old[key], change[i + 1], words);
            }
            foreach (var key in removed) fields.Remove(key);
            return fields;
        }

        private Items Expand(MessagePack.Reader reader)
        {
            var flags = (long)reader.Unsigned(1);
            if ((flags & HasTick) != 0) _tick = new Data(reader.Read(0)).Whole;
            else _tick += (flags - _tick) & (TickCycle - 1);
            var ack = (flags & HasAck) != 0 ? reader.Read(0) : null;
            var (events, states) = (new Items(), new Items());
            object? actor = null;
            while (reader.BytesLeft > 0)
            {
                var head = (long)reader.Unsigned(1);
                var number = head % HasActor;
                if (number == NewForm) _forms[new Data(reader.Read(0)).Whole] = new Data(reader.Read(0));
                else if (number == WholeEvent) events.Add(reader.Read(0));
                else if (number == WholeState) states.Add(reader.Read(0));
                else
                {
                    if (number >= ShortForms) number = ShortForms + 256 * (number - ShortForms) + (long)reader.Unsigned(1);
                    if (head >= HasActor) actor = reader.Read(0);
                    if (!_forms.TryGetValue(number, out var form)) throw new FormatException($"the form {number} is unknown");
                    if (form[0].Whole == StateForm) states.Add(Changed(form[1], new Data(reader.Read(0)), form[2]));
                    else events.Add(Filled(form, actor, reader));
                }
            }
            return new Items { (double)_tick, events, ack, states };
        }
    }
}
