using System.Collections;

namespace Skulk;

/// <summary>
/// A Lua table: <c>new Table { ["damage"] = 10 }</c>, or the list <c>new Table { 1, 2, 3 }</c>, which counts
/// from 1. Skulk copies the tables that it is given, so one can be filled and sent again and again.
/// </summary>
public sealed class Table : IEnumerable<KeyValuePair<Value, Value>> {
    private readonly Dictionary<Value, Value> entries = [];

    // Made when it is needed, and out of date unless `isSorted`.
    private readonly List<SortedKey> keys = [];
    private volatile bool isSorted = true;

    // The table is known to have every key from 1 to this, so Add need not look at those again.
    private int listLength;

    /// <summary>How many entries it has.</summary>
    public int Count => entries.Count;

    // 0 for a table of the game's own. One from a TablePool counts its loans here.
    internal long Loan { get; set; }

    /// <summary>The value under a key, or nil. Setting nil removes the entry.</summary>
    public Value this[Value key] {
        get => entries.TryGetValue(key, out Value value) ? value : Value.Nil;
        set {
            bool isNaN = key.Kind == ValueKind.Number && double.IsNaN(key.AsNumber);
            if (key.IsNil || key.Kind == ValueKind.Table || isNaN)
                throw new ArgumentException("A key cannot be nil, NaN or a table.", nameof(key));

            int countBefore = Count;
            if (value.IsNil)
                entries.Remove(key);
            else
                entries[key.Normalized()] = value;
            if (Count != countBefore) isSorted = false;
            if (Count < countBefore) listLength = 0;
        }
    }

    /// <summary>Adds an item to the end of a list.</summary>
    public void Add(Value item) {
        while (entries.ContainsKey(listLength + 1)) listLength++;
        this[listLength + 1] = item;
    }

    /// <summary>Removes all entries, and keeps the memory.</summary>
    public void Clear() {
        entries.Clear();
        listLength = 0;
        isSorted = false;
    }

    /// <summary>
    /// Goes through the entries in the order of their keys, which is the same in every run.
    /// </summary>
    public Enumerator GetEnumerator() {
        if (!isSorted) SortKeys();
        return new Enumerator(this);
    }

    IEnumerator<KeyValuePair<Value, Value>> IEnumerable<KeyValuePair<Value, Value>>.GetEnumerator() =>
        GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Its entries, but not those of the tables inside it.</summary>
    public override string ToString() {
        static string Show(Value value) => value.Kind == ValueKind.Table ? "{...}" : value.ToString();
        return "{" + string.Join(", ", this.Select(entry => $"{entry.Key} = {Show(entry.Value)}")) + "}";
    }

    // Worlds on several threads may all be sent one table, which they only read.
    private void SortKeys() {
        lock (keys) {
            if (isSorted) return;
            keys.Clear();
            foreach (KeyValuePair<Value, Value> entry in entries) keys.Add(new SortedKey(entry.Key));
            keys.Sort();
            isSorted = true;
        }
    }

    internal Table CopyWhatIsLent() {
        var copy = new Table();
        foreach ((Value key, Value value) in entries)
            copy[key] = value.Kind == ValueKind.Table ? value.AsTable : value;
        return copy;
    }

    /// <summary>Lets <c>foreach</c> go through a table without allocating.</summary>
    public struct Enumerator : IEnumerator<KeyValuePair<Value, Value>> {
        private readonly Table table;
        private int next;

        internal Enumerator(Table table) => this.table = table;

        /// <inheritdoc/>
        public KeyValuePair<Value, Value> Current { get; private set; }

        readonly object IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext() {
            if (next >= table.keys.Count) return false;
            Value key = table.keys[next++].Key;
            Current = new(key, table[key]);
            return true;
        }

        /// <inheritdoc/>
        public void Reset() => next = 0;

        /// <inheritdoc/>
        public readonly void Dispose() { }
    }
}
