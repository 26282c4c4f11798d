using System.Collections;
using System.Globalization;
using System.Reflection;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Skulk.Tests;

// Turns the JSON of a case into the arguments of a call. What does not fit is an InvalidCastException.
internal sealed class CaseArguments(Dictionary<string, object?> objects) {
    public static string Pascal(string name) =>
        string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word[1..]));

    public T As<T>(JsonNode? node) => (T)Convert(node, typeof(T))!;

    // Calls the first overload that fits. A table of options at the end may stand for named arguments.
    public object? Invoke(object? target, MethodBase[] overloads, JsonNode?[] with, object? ifVoid = null) {
        foreach (MethodBase overload in overloads) {
            object?[]? bound = Bind(overload, with, []);
            if (bound == null && with is [.., JsonObject options])
                bound = Bind(overload, with[..^1], options);
            if (bound == null) continue;

            if (overload is not MethodInfo method) return ((ConstructorInfo)overload).Invoke(bound);
            object? result = method.Invoke(target, bound);
            return method.ReturnType == typeof(void) ? ifVoid : result;
        }
        throw new MissingMethodException($"no overload takes {JsonSerializer.Serialize(with)}");
    }

    private object?[]? Bind(MethodBase method, JsonNode?[] positional, JsonObject options) {
        var named = options.ToDictionary(option => Pascal(option.Key), option => option.Value);
        if (named.Remove("By", out JsonNode? by)) named["ByPath"] = (string?)by == "path";

        ParameterInfo[] parameters = method.GetParameters();
        object? Argument(ParameterInfo parameter, int i) {
            if (i < positional.Length) return Convert(positional[i], parameter.ParameterType);
            if (named.Remove(Pascal(parameter.Name!), out JsonNode? node))
                return Convert(node, parameter.ParameterType);
            return parameter.IsOptional ? parameter.DefaultValue : throw new InvalidCastException();
        }

        try {
            object?[] bound = [.. parameters.Select(Argument)];
            return named.Count == 0 && positional.Length <= parameters.Length ? bound : null;
        } catch (InvalidCastException) {
            return null;
        }
    }

    private object? Convert(JsonNode? node, Type type) {
        if (node == null) return type == typeof(Value) ? (object)Value.Nil : null;
        type = Nullable.GetUnderlyingType(type) ?? type;

        return node.GetValueKind() switch {
            JsonValueKind.Array => FromList(node.AsArray(), type),
            JsonValueKind.Object => FromObject(node.AsObject(), type),
            JsonValueKind.String when (string)node! is ['$', .. string name] => Cast(objects[name]!, type),
            JsonValueKind.String when type.IsEnum => Enum.Parse(type, (string)node!, ignoreCase: true),
            JsonValueKind.String when type == typeof(byte[]) => Encoding.UTF8.GetBytes((string)node!),
            JsonValueKind.String => Cast((string)node!, type),
            JsonValueKind.Number when type.IsPrimitive && type != typeof(bool) =>
                System.Convert.ChangeType((double)node, type, CultureInfo.InvariantCulture),
            JsonValueKind.Number =>
                Cast(node.AsValue().TryGetValue(out long whole) ? whole : (object)(double)node, type),
            _ => Cast((bool)node, type),
        };
    }

    // As the compiler would, by the type's own implicit conversions.
    private static object Cast(object value, Type type) {
        if (type.IsInstanceOfType(value)) return value;
        MethodInfo? conversion = type.GetMethods().FirstOrDefault(method => method.Name == "op_Implicit"
            && method.ReturnType == type && method.GetParameters()[0].ParameterType == value.GetType());
        return conversion?.Invoke(null, [value]) ?? throw new InvalidCastException($"{value} is no {type}");
    }

    private object FromList(JsonArray list, Type type) {
        if (type == typeof(Shape)) return new Shape(As<Point[]>(list));
        if (type == typeof(Tags)) return (Tags)As<string[]>(list);
        if (type == typeof(Place)) return (Place)As<Point>(list);
        if (type == typeof(Point)) {
            double[] numbers = As<double[]>(list);
            return numbers.Length == 2
                ? new Point(numbers[0], numbers[1])
                : new Point(numbers[0], numbers[1], numbers[2]);
        }

        if (type == typeof(Value)) {
            var table = new Table();
            foreach (JsonNode? item in list) table.Add(As<Value>(item));
            return (Value)table;
        }

        Type itemType = type.GetElementType() ?? throw new InvalidCastException($"a list is no {type}");
        var array = Array.CreateInstance(itemType, list.Count);
        for (int i = 0; i < list.Count; i++) array.SetValue(Convert(list[i], itemType), i);
        return array;
    }

    private object FromObject(JsonObject source, Type type) {
        if (type == typeof(Table) || type == typeof(Value)) {
            var table = new Table();
            foreach ((string key, JsonNode? item) in source) table[key] = As<Value>(item);
            return Cast(table, type);
        }

        if (!type.IsClass || type.GetConstructor([]) == null)
            throw new InvalidCastException($"a table is no {type}");
        return Fill(Activator.CreateInstance(type)!, source);
    }

    // As an object initializer would.
    private object Fill(object target, JsonNode source) {
        Type[] itemTypes = target.GetType().GenericTypeArguments;
        if (target is IList list) {
            foreach (JsonNode? item in source.AsArray()) list.Add(Convert(item, itemTypes[0]));
            return target;
        }

        foreach ((string key, JsonNode? item) in source.AsObject()) {
            PropertyInfo? property = target.GetType().GetProperty(Pascal(key));
            if (target is IDictionary dictionary)
                dictionary[key] = Convert(item, itemTypes[1]);
            else if (property == null)
                throw new InvalidCastException($"{target} has no {key}");
            else if (property.CanWrite)
                property.SetValue(target, Convert(item, property.PropertyType));
            else
                Fill(property.GetValue(target)!, item!);
        }
        return target;
    }
}
