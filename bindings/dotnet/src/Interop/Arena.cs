using System.Runtime.InteropServices;
using System.Text;

namespace Skulk;

// Native memory for the arguments of calls. It is a stack, since a host function may call Skulk in the middle
// of a call. Its blocks never move and are used again, so a steady frame allocates nothing.
internal sealed unsafe class Arena : IDisposable {
    private const int SmallestBlock = 16 * 1024;
    private const int Alignment = 8;

    private readonly List<(IntPtr Start, long Size)> blocks = [];

    // What is in use. Setting it to an earlier value frees all that has been taken since.
    public (int Block, long Used) Top { get; set; }

    public T* Take<T>(int count) where T : unmanaged {
        long size = ((long)count * sizeof(T) + Alignment - 1) / Alignment * Alignment;
        (int block, long used) = Top;
        while (block < blocks.Count && used + size > blocks[block].Size) (block, used) = (block + 1, 0);

        if (block == blocks.Count) {
            // There is room to spare, or a crowd that grows by one would need a new block each time.
            long blockSize = Math.Max(2 * size, SmallestBlock);
            blocks.Add((Marshal.AllocHGlobal((IntPtr)blockSize), blockSize));
        }
        Top = (block, used + size);
        return (T*)((byte*)blocks[block].Start + used);
    }

    // The text in UTF-8, with a zero after it.
    public byte* Bytes(string text, out int length) {
        length = Encoding.UTF8.GetByteCount(text);
        byte* bytes = Take<byte>(length + 1);
        Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, length));
        bytes[length] = 0;
        return bytes;
    }

    // A name for C, which would cut it short at a zero.
    public byte* Name(string name, string parameter) {
        if (name == null) throw new ArgumentNullException(parameter);
        if (name.Contains('\0')) throw new ArgumentException("The text holds a zero character.", parameter);
        return Bytes(name, out _);
    }

    public byte* OptionalName(string? name, string parameter) => name == null ? null : Name(name, parameter);

    public void Dispose() {
        foreach ((IntPtr start, _) in blocks) Marshal.FreeHGlobal(start);
        blocks.Clear();
        Top = default;
    }
}
