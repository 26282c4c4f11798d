namespace Skulk;

/// <summary>A tag, or an array of tags of which any will do.</summary>
public readonly struct Tags {
    private readonly string? single;
    private readonly string[]? several;

    private Tags(string? single, string[]? several) {
        this.single = single;
        this.several = several;
    }

    // Whether none were given, which a query takes for everybody.
    internal bool IsAbsent => single == null && several == null;
    internal int Count => several?.Length ?? (single == null ? 0 : 1);
    internal string this[int index] => single ?? several![index];

#pragma warning disable CS1591 // Operators need no comment.
    public static implicit operator Tags(string? tag) => new(tag, null);
    public static implicit operator Tags(string[]? tags) => new(null, tags);
}
