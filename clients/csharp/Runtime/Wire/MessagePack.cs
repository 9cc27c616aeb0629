using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Castline
{
    /// <summary>
    /// The subset of MessagePack that the protocol uses, so that the package needs no dependency. Every number is read
    /// as a double.
    /// </summary>
    /// <remarks>
    /// Every value starts with a tag byte, which gives its type. A small integer, or the size of a short string, list
    /// or map, is part of the tag itself.
    /// </remarks>
    internal static class MessagePack
    {
        private const int DeepestNesting = 64;

        /// <summary>Encodes a value that JSON could hold. Throws an ArgumentException for any other.</summary>
        public static byte[] Encode(object? value)
        {
            var output = new MemoryStream();
            Write(output, value, 0);
            return output.ToArray();
        }

        /// <summary>Decodes one whole message. Throws a FormatException if the message is malformed.</summary>
        public static Data Decode(byte[] bytes)
        {
            var reader = new Reader(bytes);
            var value = reader.Read(0);
            return reader.BytesLeft == 0 ? new Data(value) : throw new FormatException("bytes follow the message's end");
        }

        private static void Write(Stream output, object? value, int depth)
        {
            if (depth > DeepestNesting) throw new ArgumentException("the data is nested too deeply, or contains itself");
            switch (value)
            {
                case null:
                    output.WriteByte(0xc0);
                    break;
                case bool flag:
                    output.WriteByte(flag ? (byte)0xc3 : (byte)0xc2);
                    break;
                case Data data:
                    Write(output, data.Value, depth);
                    break;
                case Point point:
                    Write(output, new[] { point.X, point.Y }, depth);
                    break;
                case string text:
                    var bytes = Encoding.UTF8.GetBytes(text);
                    WriteLength(output, bytes.Length, 0xa0, 32, 0xda);
                    output.Write(bytes, 0, bytes.Length);
                    break;
                case double or float or decimal or long or int or short or sbyte or ulong or uint or ushort or byte:
                    WriteNumber(output, Convert.ToDouble(value));
                    break;
                case IDictionary map:
                    WriteLength(output, map.Count, 0x80, 16, 0xde);
                    foreach (DictionaryEntry entry in map)
                    {
                        var key = entry.Key as string ?? throw new ArgumentException($"the key {entry.Key} must be a string");
                        Write(output, key, depth + 1);
                        Write(output, entry.Value, depth + 1);
                    }
                    break;
                case ICollection list:
                    WriteLength(output, list.Count, 0x90, 16, 0xdc);
                    foreach (var item in list) Write(output, item, depth + 1);
                    break;
                default:
                    throw new ArgumentException(
                        $"cannot send {value}; use null, bool, numbers, strings, lists and dictionaries");
            }
        }

        private static void WriteNumber(Stream output, double number)
        {
            if (!double.IsFinite(number)) throw new ArgumentException($"cannot send {number}; a number must be finite");
            if (number != Math.Floor(number) || Math.Abs(number) > 1L << 53)
            {
                WriteSized(output, 0xcb, BitConverter.DoubleToInt64Bits(number), 8);
            }
            else if (number >= -32 && number < 128) output.WriteByte((byte)(long)number);
            else if (Math.Abs(number) <= short.MaxValue) WriteSized(output, 0xd1, (long)number, 2);
            else WriteSized(output, 0xd3, (long)number, 8);
        }

        /// <summary>
        /// Writes the tag and size of a string, list or map. A size below <c>shortLimit</c> fits in the tag. Any other
        /// follows it, in 16 bits after <c>tag16</c> or in 32 bits after the next tag.
        /// </summary>
        private static void WriteLength(Stream output, int length, int shortTag, int shortLimit, int tag16)
        {
            if (length < shortLimit) output.WriteByte((byte)(shortTag + length));
            else if (length <= ushort.MaxValue) WriteSized(output, tag16, length, 2);
            else WriteSized(output, tag16 + 1, length, 4);
        }

        /// <summary>Writes a tag, then the lowest <c>size</c> bytes of <c>bits</c>, most significant first.</summary>
        private static void WriteSized(Stream output, int tag, long bits, int size)
        {
            output.WriteByte((byte)tag);
            while (size-- > 0) output.WriteByte((byte)(bits >> (8 * size)));
        }

        /// <summary>Reads values, and plain numbers that have no tag, one after another.</summary>
        internal sealed class Reader
        {
            private readonly byte[] _bytes;
            private int _position;

            public Reader(byte[] bytes) => _bytes = bytes;

            public int BytesLeft => _bytes.Length - _position;

            public object? Read(int depth)
            {
                if (depth > DeepestNesting) throw new FormatException("the message is nested too deeply");
                var tag = (int)Unsigned(1);
                return tag switch
                {
                    < 0x80 => (double)tag,
                    < 0x90 => Map((ulong)tag - 0x80, depth),
                    < 0xa0 => List((ulong)tag - 0x90, depth),
                    < 0xc0 => Text((ulong)tag - 0xa0),
                    0xc0 => null,
                    0xc2 or 0xc3 => tag == 0xc3,
                    0xca => (double)BitConverter.Int32BitsToSingle((int)Unsigned(4)),
                    0xcb => BitConverter.Int64BitsToDouble((long)Unsigned(8)),
                    >= 0xcc and <= 0xcf => (double)Unsigned(1 << (tag - 0xcc)),
                    >= 0xd0 and <= 0xd3 => (double)Signed(1 << (tag - 0xd0)),
                    >= 0xd9 and <= 0xdb => Text(Unsigned(1 << (tag - 0xd9))),
                    0xdc or 0xdd => List(Unsigned(2 << (tag - 0xdc)), depth),
                    0xde or 0xdf => Map(Unsigned(2 << (tag - 0xde)), depth),
                    >= 0xe0 => (double)(tag - 0x100),
                    _ => throw new FormatException($"the MessagePack type 0x{tag:x} is not part of the protocol"),
                };
            }

            /// <summary>
            /// Returns a count of bytes or items after checking that the message is long enough to hold them, so that a
            /// corrupt size cannot cause a huge allocation.
            /// </summary>
            private int CheckedCount(ulong count) =>
                count <= (ulong)BytesLeft ? (int)count : throw new FormatException("the message is cut short");

            public ulong Unsigned(int size)
            {
                ulong bits = 0;
                for (var left = CheckedCount((ulong)size); left > 0; left--) bits = bits << 8 | _bytes[_position++];
                return bits;
            }

            public long Signed(int size) => (long)(Unsigned(size) << (64 - 8 * size)) >> (64 - 8 * size);

            private string Text(ulong length)
            {
                var text = Encoding.UTF8.GetString(_bytes, _position, CheckedCount(length));
                _position += (int)length;
                return text;
            }

            private List<object?> List(ulong count, int depth)
            {
                var list = new List<object?>(CheckedCount(count));
                while (count-- > 0) list.Add(Read(depth + 1));
                return list;
            }

            private Dictionary<string, object?> Map(ulong count, int depth)
            {
                var map = new Dictionary<string, object?>(CheckedCount(count));
                while (count-- > 0)
                {
                    map[Read(depth + 1) as string ?? throw new FormatException("a key is no string")] = Read(depth + 1);
                }
                return map;
            }
        }
    }
}
