using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.Json;

namespace Castline.Tests
{
    /// <summary>
    /// Converts the client's objects to the plain values of the server's JSON, so that tests can compare the two.
    /// </summary>
    internal static class Plain
    {
        /// <summary>Reads one file of protocol/vectors.</summary>
        public static Data Vectors(string name, [CallerFilePath] string here = "") =>
            Parse(File.ReadAllText(Path.Join(Path.GetDirectoryName(here), $"../../../protocol/vectors/{name}.json")));

        public static Data Parse(string json) => new Data(Of(JsonDocument.Parse(json).RootElement));

        public static string Json(object? value) => JsonSerializer.Serialize(Of(value));

        /// <summary>Converts a value to nested dictionaries, lists, strings, booleans and doubles.</summary>
        public static object? Of(object? value) => value switch
        {
            null or string or bool or double => value,
            int or long or float => Convert.ToDouble(value),
            Data data => data.Value,
            Phase phase => phase.ToString().ToLowerInvariant(),
            JsonElement json => json.ValueKind switch
            {
                JsonValueKind.Object => json.EnumerateObject().ToDictionary(field => field.Name, field => Of(field.Value)),
                JsonValueKind.Array => json.EnumerateArray().Select(item => Of(item)).ToList(),
                JsonValueKind.Number => json.GetDouble(),
                JsonValueKind.String => json.GetString(),
                JsonValueKind.Null => null,
                _ => (object)json.GetBoolean(),
            },
            IDictionary map => map.Keys.Cast<string>().ToDictionary(key => key, key => Of(map[key])),
            Wall wall => Of(new[] { wall.A.X, wall.A.Y, wall.B.X, wall.B.Y, wall.Radius }),
            IEnumerable items => items.Cast<object?>().Select(Of).ToList(),
            _ => Properties(value),
        };

        /// <summary>
        /// Returns an object's properties under snake-case names, reshaped where the class differs from the JSON.
        /// </summary>
        private static Dictionary<string, object?> Properties(object value)
        {
            var plain = value.GetType().GetProperties()
                .ToDictionary(property => JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name), property => Of(property.GetValue(value)));
            switch (value)
            {
                case ActorState state:
                    plain["actions"] = Of(state.Actions.ToDictionary(action => action.Key, action => new { pressed = action.Value }));
                    break;
                case WorldObject worldObject:
                    foreach (var (key, number) in Properties(worldObject.Motion)) plain[key] = number;
                    plain.Remove("motion");
                    if (!worldObject.Predicted) plain.Remove("predicted");
                    break;
                case StandingWall { Filled: false }:
                    plain.Remove("filled");
                    break;
                case ActiveClip clip:
                    foreach (var clientOnly in new[] { "action_clip", "progress", "previous_progress" }) plain.Remove(clientOnly);
                    if (clip.PlaybackSpeed == 1) plain.Remove("playback_speed");
                    if (clip.PreviousSpeed == 1) plain.Remove("previous_speed");
                    plain["actionclip"] = clip.ActionClip;
                    break;
            }
            return plain;
        }
    }
}
