namespace Skulk;

// Converts between Value and skulk_value.
internal static unsafe class ValueConverter {
    // As in scripts.
    private const int DeepestTable = 32;

    // What the result points to is in the arena.
    public static skulk_value ToC(in Value value, UpAxis up, Arena arena, int depth = 0) {
        var converted = new skulk_value { kind = value.Kind, @as = value.Payload };
        ref skulk_value_as payload = ref converted.@as;

        switch (value.Kind) {
            case ValueKind.Point:
                payload.point = value.AsPoint.InAxes(up);
                break;
            case ValueKind.String:
                payload.@string.text = arena.Bytes(value.AsString, out int length);
                payload.@string.length = (nuint)length;
                break;
            case ValueKind.Handle:
                payload.handle.type = arena.Name(value.AsHandle.Type, "type");
                break;
            case ValueKind.Table:
                payload.table = TableToC(value.PeekTable(), up, arena, depth);
                break;
        }
        return converted;
    }

    private static skulk_value_as_table TableToC(Table table, UpAxis up, Arena arena, int depth) {
        if (depth >= DeepestTable)
            throw new ArgumentException($"A table is nested more than {DeepestTable} deep, or holds itself.");

        int room = table.Count, count = 0;
        skulk_entry* entries = arena.Take<skulk_entry>(room);
        foreach (KeyValuePair<Value, Value> entry in table) {
            if (count == room) throw new InvalidOperationException("Another thread is changing the table.");
            entries[count].key = ToC(entry.Key, up, arena, depth + 1);
            entries[count++].value = ToC(entry.Value, up, arena, depth + 1);
        }
        return new skulk_value_as_table { entries = entries, count = (nuint)count };
    }

    // The result points to nothing of the library's. Its tables are lent from `pool`, or else are new. What
    // only scripts can use, such as a function, gives nil.
    public static Value FromC(in skulk_value value, World world, TablePool? pool) {
        ref readonly skulk_value_as payload = ref value.@as;
        return value.kind switch {
            ValueKind.Boolean => payload.boolean != 0,
            ValueKind.Integer => payload.integer,
            ValueKind.Number => payload.number,
            ValueKind.String => world.Strings.Get(BytesOf(payload.@string)),
            ValueKind.Point => Point.FromAxes(payload.point, world.Up),
            ValueKind.Agent => new Agent(world, payload.agent),
            ValueKind.Handle => new Handle(world.Strings.Get(payload.handle.type)!, (long)payload.handle.id),
            ValueKind.Table => TableFromC(payload.table, world, pool),
            _ => Value.Nil,
        };
    }

    private static ReadOnlySpan<byte> BytesOf(skulk_value_as_string text) => new(text.text, (int)text.length);

    private static Value TableFromC(skulk_value_as_table source, World world, TablePool? pool) {
        Table table = pool?.Lend() ?? new Table();
        for (nuint i = 0; i < source.count; i++) {
            Value key = FromC(source.entries[i].key, world, pool);
            if (!key.IsNil) table[key] = FromC(source.entries[i].value, world, pool);
        }
        return table;
    }
}
