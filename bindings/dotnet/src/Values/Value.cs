using System.Globalization;

namespace Skulk;

/// <summary>
/// A field's value, an event's data, or an argument of a host function. Booleans, numbers, strings, points,
/// agents, handles and tables turn into one by themselves. Reading it as the wrong kind throws an
/// <see cref="InvalidCastException"/>.
/// </summary>
public readonly struct Value : IEquatable<Value> {
    // The string, the agent's world, the handle's type or the table.
    private readonly object? reference;
    private readonly bool isFlatPoint;

    private Value(ValueKind kind, skulk_value_as payload, object? reference = null,
        bool isFlatPoint = false) {
        Kind = kind;
        Payload = payload;
        this.reference = reference;
        this.isFlatPoint = isFlatPoint;
    }

    /// <summary>No value. Setting a field to it drops the agent's own value.</summary>
    public static Value Nil => default;

    /// <summary>What it holds.</summary>
    public ValueKind Kind { get; }

    // All but its pointers. A table has the number of its loan here, as an integer.
    internal skulk_value_as Payload { get; }

    /// <summary>Whether it is nil.</summary>
    public bool IsNil => Kind == ValueKind.Nil;

    /// <summary>As in Lua, all but nil and false are true.</summary>
    public bool AsBoolean => Kind == ValueKind.Boolean ? Payload.boolean != 0 : !IsNil;

    /// <summary>An integer, or a number that is whole.</summary>
    public long AsInteger => Normalized().Expect(ValueKind.Integer).Payload.integer;

    /// <summary>A number or an integer.</summary>
    public double AsNumber =>
        Kind == ValueKind.Integer ? Payload.integer : Expect(ValueKind.Number).Payload.number;

    /// <summary>A string.</summary>
    public string AsString => (string)Expect(ValueKind.String).reference!;

    /// <summary>A point, to give back to Skulk.</summary>
    public Point AsPoint => new(Expect(ValueKind.Point).Payload.point, isFlatPoint);

    /// <summary>A point's numbers. As in Lua, one that was made of two has them as X and Y.</summary>
    public Vec AsVec => isFlatPoint ? new Vec(Payload.point.X, Payload.point.Y, 0) : AsPoint.Numbers;

    /// <summary>An agent.</summary>
    public Agent AsAgent => new((World)Expect(ValueKind.Agent).reference!, Payload.agent);

    /// <summary>One of the game's own objects.</summary>
    public Handle AsHandle => new((string)Expect(ValueKind.Handle).reference!, (long)Payload.handle.id);

    /// <summary>A table to keep. One that is only lent, as an event's is, is copied.</summary>
    public Table AsTable => PeekTable().Loan == 0 ? PeekTable() : PeekTable().CopyWhatIsLent();

    /// <summary>How many entries its table has.</summary>
    public int Count => PeekTable().Count;

    /// <summary>An entry of its table, or nil. A list counts from 1.</summary>
    public Value this[Value key] => PeekTable()[key];

    /// <summary>Goes through the entries of its table.</summary>
    public Table.Enumerator GetEnumerator() => PeekTable().GetEnumerator();

    private bool IsTakenBack => reference is Table table && table.Loan != Payload.integer;

    internal Table PeekTable() {
        if (!IsTakenBack) return (Table)Expect(ValueKind.Table).reference!;
        throw new InvalidOperationException(
            "An event's table lasts until the next step, and an argument's until its function returns. " +
            "Use AsTable in time, for a copy to keep.");
    }

    // As in Lua, 2.0 and 2 are the same number.
    internal Value Normalized() {
        const double IntegerLimit = 9223372036854775808.0;
        double number = Payload.number;
        bool isWhole =
            Kind == ValueKind.Number && number == Math.Floor(number) && Math.Abs(number) < IntegerLimit;
        return isWhole ? (long)number : this;
    }

    private Value Expect(ValueKind kind) =>
        Kind == kind
            ? this
            : throw new InvalidCastException($"The value is {this} ({Kind}); expected {kind}.");

    /// <summary>As <c>==</c> in Lua, so tables are equal only if they are the same one.</summary>
    public bool Equals(Value other) {
        Value a = Normalized(), b = other.Normalized();
        return a.Kind == b.Kind && a.Kind switch {
            ValueKind.Boolean => a.AsBoolean == b.AsBoolean,
            ValueKind.Integer => a.Payload.integer == b.Payload.integer,
            ValueKind.Number => a.AsNumber == b.AsNumber,
            ValueKind.String => a.AsString == b.AsString,
            ValueKind.Point => a.Payload.point == b.Payload.point,
            ValueKind.Agent => a.AsAgent == b.AsAgent,
            ValueKind.Handle => a.AsHandle == b.AsHandle,
            _ => a.reference == b.reference && a.Payload.integer == b.Payload.integer,
        };
    }

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Value other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Kind switch {
        ValueKind.Boolean => Payload.boolean,
        ValueKind.Integer or ValueKind.Number => Normalized().Payload.integer.GetHashCode(),
        ValueKind.Point => Payload.point.GetHashCode(),
        ValueKind.Agent => AsAgent.GetHashCode(),
        ValueKind.Handle => AsHandle.GetHashCode(),
        _ => reference?.GetHashCode() ?? 0,
    };

    /// <inheritdoc/>
    public override string ToString() => Kind switch {
        ValueKind.Nil => "nil",
        ValueKind.Boolean => AsBoolean ? "true" : "false",
        ValueKind.Integer => AsInteger.ToString(CultureInfo.InvariantCulture),
        ValueKind.Number => AsNumber.ToString(CultureInfo.InvariantCulture),
        ValueKind.Point => AsPoint.ToString(),
        ValueKind.Agent => AsAgent.ToString(),
        ValueKind.Handle => AsHandle.ToString(),
        _ => IsTakenBack ? "a table that is no longer lent" : reference!.ToString(),
    };

#pragma warning disable CS1591 // Operators need no comment.
    public static bool operator ==(Value a, Value b) => a.Equals(b);
    public static bool operator !=(Value a, Value b) => !a.Equals(b);

    public static implicit operator Value(bool flag) =>
        new(ValueKind.Boolean, new() { boolean = C.Flag(flag) });
    public static implicit operator Value(long integer) =>
        new(ValueKind.Integer, new() { integer = integer });
    public static implicit operator Value(double number) => new(ValueKind.Number, new() { number = number });
    public static implicit operator Value(string? text) =>
        text == null ? Nil : new(ValueKind.String, default, text);
    public static implicit operator Value(Vec point) => (Point)point;
    public static implicit operator Value((double X, double Y) point) => (Point)point;
    public static implicit operator Value((double X, double Y, double Z) point) => (Point)point;

    public static implicit operator Value(Point point) =>
        new(ValueKind.Point, new() { point = point.Numbers }, null, point.IsFlat);

    public static implicit operator Value(Agent agent) =>
        agent.Id == 0 ? Nil : new(ValueKind.Agent, new() { agent = agent.Native }, agent.World);

    public static implicit operator Value(Agent? agent) => agent.GetValueOrDefault();

    public static implicit operator Value(Handle handle) =>
        handle.Type == null
            ? Nil
            : new(ValueKind.Handle, new() { handle = { id = (ulong)handle.Id } }, handle.Type);

    public static implicit operator Value(Table? table) =>
        table == null ? Nil : new(ValueKind.Table, new() { integer = table.Loan }, table);
}
