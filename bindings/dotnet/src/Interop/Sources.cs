using System.Runtime.InteropServices;

namespace Skulk;

// Answers the library when it asks for a file, or for a piece that a save names.
internal sealed unsafe class Sources : IDisposable {
    private const long LargestFile = 512 * 1024 * 1024;

    // The library holds pointers to these, so they must never be collected.
    private static readonly skulk_files_read ReadCallback = Read;
    private static readonly skulk_allocator_reallocate FreeCallback = Free;
    private static readonly skulk_scripts_set_stamps_stamp StampCallback = Stamp;
    private static readonly skulk_world_set_piece_source_source PieceCallback = FindPiece;

    private readonly UserPointer user;
    private readonly StringCache paths = new();
    private readonly Dictionary<string, byte[]> generated = [];
    private Piece? lastPiece;

    public Sources(Func<string, byte[]?>? readFile, Func<string, ulong>? stampFile = null) {
        ReadFile = readFile;
        StampFile = stampFile;
        user = new UserPointer(this);
    }

    public Func<string, byte[]?>? ReadFile { get; }
    private Func<string, ulong>? StampFile { get; }
    private Func<string, Piece?>? Pieces { get; set; }

    // What the game's own code has last thrown at the library.
    public Exception? Failure { get; private set; }

    public skulk_files Files =>
        new() { read = Marshal.GetFunctionPointerForDelegate(ReadCallback), user = user.Address };

    // Gives the library a file that is on no disk.
    public void Generate(string path, byte[] contents) => generated[path] = contents;

    public static Status ServeStamps(skulk_scripts* scripts) =>
        C.skulk_scripts_set_stamps(scripts, Marshal.GetFunctionPointerForDelegate(StampCallback));

    public Status ServePieces(skulk_world* world, Func<string, Piece?> pieces) {
        Pieces = pieces;
        IntPtr callback = Marshal.GetFunctionPointerForDelegate(PieceCallback);
        return C.skulk_world_set_piece_source(world, callback, user.Address);
    }

    public void ForgetFailure() => Failure = null;

    // The failure of opening a scene or a piece with these sources.
    public SkulkException Explain(Status status, skulk_error* error) =>
        new(status, SceneText.WithoutSceneFile(C.StringOf(error->message)), Failure);

    public void Dispose() => user.Dispose();

    private Status Load(string path, out byte[]? contents) {
        if (generated.TryGetValue(path, out contents)) return Status.Ok;

        if (ReadFile != null) {
            contents = ReadFile(path);
        } else if (File.Exists(path)) {
            // An editor may still have it open. It is read by its size, since a device has no end.
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            if (file.Length > LargestFile) return Status.Limit;
            using var reader = new BinaryReader(file);
            contents = reader.ReadBytes((int)file.Length);
        }
        return contents == null ? Status.NotFound : Status.Ok;
    }

    // No exception may pass through the library, so each callback catches them all.

    [MonoPInvokeCallback(typeof(skulk_files_read))]
    private static Status Read(void* user, byte* path, skulk_bytes* bytes) {
        Sources? sources = null;
        try {
            sources = UserPointer.TargetOf<Sources>(user);
            Status status = sources.Load(sources.paths.Get(path)!, out byte[]? contents);
            if (contents == null) return status;

            bytes->allocator.reallocate = Marshal.GetFunctionPointerForDelegate(FreeCallback);
            bytes->data = (void*)Marshal.AllocHGlobal(contents.Length + 1);
            bytes->size = (nuint)contents.Length;
            contents.CopyTo(new Span<byte>(bytes->data, contents.Length));
            return Status.Ok;
        } catch (Exception exception) {
            if (sources != null) sources.Failure = exception;
            return exception is FileNotFoundException ? Status.NotFound : Status.Io;
        }
    }

    // The library copies a file at once, and asks its allocator for nothing but to free it.
    [MonoPInvokeCallback(typeof(skulk_allocator_reallocate))]
    private static void* Free(void* user, void* block, nuint size) {
        if (size == 0) Marshal.FreeHGlobal((IntPtr)block);
        return null;
    }

    [MonoPInvokeCallback(typeof(skulk_scripts_set_stamps_stamp))]
    private static ulong Stamp(void* user, byte* path) {
        const ulong Unknown = 0, Unchanging = 1;
        try {
            var sources = UserPointer.TargetOf<Sources>(user);
            string name = sources.paths.Get(path)!;
            if (sources.generated.ContainsKey(name)) return Unchanging;
            if (sources.StampFile != null) return sources.StampFile(name);
            return sources.ReadFile == null ? C.skulk_file_stamp(path) : Unknown;
        } catch (Exception) {
            return Unknown;
        }
    }

    [MonoPInvokeCallback(typeof(skulk_world_set_piece_source_source))]
    private static skulk_piece* FindPiece(void* user, byte* name) {
        Sources? sources = null;
        try {
            sources = UserPointer.TargetOf<Sources>(user);

            // The field keeps the piece from the collector until the library has taken its own hold.
            sources.lastPiece = sources.Pieces!(C.StringOf(name));
            return sources.lastPiece == null ? null : sources.lastPiece.Pointer;
        } catch (Exception exception) {
            if (sources != null) sources.Failure = exception;
            return null;
        }
    }
}
