namespace Skulk;

// Puts a table's keys in the order of the Lua host (lua/common/order.c), since a hash goes by that order.
internal readonly struct SortedKey(Value key) : IComparable<SortedKey> {
    public Value Key => key;

    private int Rank => key.Kind switch {
        ValueKind.String => 1,
        ValueKind.Boolean => 2,
        ValueKind.Agent => 3,
        ValueKind.Point => 4,
        ValueKind.Handle => 5,
        _ => 0,
    };

    public int CompareTo(SortedKey other) {
        if (Rank != other.Rank) return Rank - other.Rank;

        Value a = key, b = other.Key;
        return a.Kind switch {
            ValueKind.String => CompareAsUtf8(a.AsString, b.AsString),
            ValueKind.Boolean => a.AsBoolean.CompareTo(b.AsBoolean),
            ValueKind.Agent => a.AsAgent.Id.CompareTo(b.AsAgent.Id),
            ValueKind.Point => (a.AsVec.X, a.AsVec.Y, a.AsVec.Z).CompareTo((b.AsVec.X, b.AsVec.Y, b.AsVec.Z)),
            ValueKind.Handle when a.AsHandle.Type != b.AsHandle.Type =>
                CompareAsUtf8(a.AsHandle.Type, b.AsHandle.Type),
            ValueKind.Handle => ((ulong)a.AsHandle.Id).CompareTo((ulong)b.AsHandle.Id),
            ValueKind.Integer when b.Kind == ValueKind.Integer => a.AsInteger.CompareTo(b.AsInteger),
            _ => a.AsNumber.CompareTo(b.AsNumber),
        };
    }

    // In UTF-8, the characters that take two chars here come after all others.
    private static int CompareAsUtf8(string a, string b) {
        static int Weight(char letter) => char.IsSurrogate(letter) ? letter + 0x10000 : letter;

        for (int i = 0; i < a.Length && i < b.Length; i++)
            if (a[i] != b[i]) return Weight(a[i]) - Weight(b[i]);
        return a.Length - b.Length;
    }
}
