using System.Text;

namespace Skulk;

// Gives the same string for the same bytes, so that the names of states, tags and events make no garbage.
internal sealed unsafe class StringCache {
    private const int MostStrings = 4096;
    private const int MostBytes = 512;

    private readonly Dictionary<int, (byte[] Bytes, string Text)> byHash = [];

    public string? Get(byte* text) => text == null ? null : Get(C.BytesOf(text));

    public string Get(ReadOnlySpan<byte> bytes) {
        if (bytes.Length > MostBytes) return Encoding.UTF8.GetString(bytes);

        // Where two texts have one hash, the later takes the next number.
        int hash = HashOf(bytes);
        for (; byHash.TryGetValue(hash, out var known); hash++)
            if (bytes.SequenceEqual(known.Bytes)) return known.Text;

        string text = Encoding.UTF8.GetString(bytes);
        if (byHash.Count == MostStrings)
            byHash.Clear();
        else
            byHash.Add(hash, (bytes.ToArray(), text));
        return text;
    }

    private static int HashOf(ReadOnlySpan<byte> bytes) {
        var hash = new HashCode();
        foreach (byte letter in bytes) hash.Add((int)letter);
        return hash.ToHashCode();
    }
}
