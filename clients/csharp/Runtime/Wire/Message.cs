using System.Collections.Generic;

namespace Castline
{
    /// <summary>A message for the server: its type and its other fields, by name.</summary>
    internal sealed class Message : Dictionary<string, object?>
    {
        public Message(string type) => this["type"] = type;

        /// <summary>Whether this is a use, or an input that is not a release. Only these lapse.</summary>
        public bool IsPress => this["type"] is "use" || (this["type"] is "input" && !(this["value"] is 0.0));

        public static Message Input(string input, double value) =>
            new Message("input") { ["input"] = input, ["value"] = value };

        /// <summary>
        /// Returns the type of a message from the server. A tick is packed as a list, and every other message is a map.
        /// </summary>
        public static string? TypeOf(Data message) => message[0].IsNull ? message["type"].Text : "tick";
    }
}
