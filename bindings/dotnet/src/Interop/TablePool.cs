namespace Skulk;

// Lends the tables in events and in the arguments of host functions, so that those make no garbage.
internal sealed class TablePool {
    private readonly List<Table> tables = [];

    public int LentCount { get; private set; }

    public Table Lend() {
        if (LentCount == tables.Count) tables.Add(new Table { Loan = 1 });
        return tables[LentCount++];
    }

    // Takes back all but the first `count`. The values that still name them throw from now on.
    public void TakeBack(int count) {
        while (LentCount > count) {
            Table table = tables[--LentCount];
            table.Clear();
            table.Loan++;
        }
    }
}
