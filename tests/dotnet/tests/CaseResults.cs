using System.Collections;
using System.Text.Json;

namespace Skulk.Tests;

// Turns the result of a call into plain data, in Lua's spelling.
internal static class CaseResults {
    public static object? Encode(object? result) => result switch {
        null or bool or int or long or double or string => result,
        ulong hash => hash.ToString("x16"),
        Enum member => member.ToString().ToLowerInvariant(),
        Vec point => new[] { point.X, point.Y, point.Z },
        ValueTuple<Vec, Vec> box => Encode(new[] { box.Item1, box.Item2 }),
        Agent agent => agent.Id == 0 ? null : new { agent = agent.Id },
        Obstacle obstacle => new { obstacle = obstacle.Id },
        Edit edit => new { edit = edit.Id },
        PathRequest request => new { request = request.Id },
        Value value => EncodeValue(value),
        IEnumerable list => list.Cast<object?>().Select(Encode).ToList(),
        _ => EncodeProperties(result),
    };

    private static object? EncodeValue(Value value) => value.Kind switch {
        ValueKind.Nil => null,
        ValueKind.Boolean => value.AsBoolean,
        ValueKind.Integer or ValueKind.Number => value.AsNumber,
        ValueKind.String => value.AsString,
        ValueKind.Point => Encode(value.AsVec),
        ValueKind.Agent => Encode(value.AsAgent),
        ValueKind.Handle => new { handle = new object[] { value.AsHandle.Type, value.AsHandle.Id } },
        _ when !value[1].IsNil => value.AsTable.Select(entry => EncodeValue(entry.Value)).ToList(),
        _ => value.AsTable.ToDictionary(entry => entry.Key.AsString, entry => EncodeValue(entry.Value)),
    };

    private static Dictionary<string, object?> EncodeProperties(object result) {
        var named = result.GetType().GetProperties().ToDictionary(
            property => JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name),
            property => Encode(property.GetValue(result)));

        // In Lua, an event's `from` is a state or a sender.
        if (result is WorldEvent { Sender: not null }) named["from"] = named["sender"];
        return named;
    }
}
