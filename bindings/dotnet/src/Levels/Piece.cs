namespace Skulk;

/// <summary>
/// A level that has been made ready to be added to worlds, any number of times. Any thread may make one.
/// Worlds keep what they need, so it can be disposed once it has been added.
/// </summary>
public sealed unsafe class Piece : IDisposable {
    private IntPtr pointer;

    /// <summary>Reads and prepares a level.</summary>
    /// <param name="level">A chunk, a room or a lift. Its <see cref="Level.Up"/> must be its world's.</param>
    /// <param name="name">
    /// With one, a save holds only the name: see <see cref="SceneOptions.Pieces"/>.
    /// </param>
    /// <param name="readFile">As <see cref="SceneOptions.ReadFile"/>.</param>
    public Piece(Level level, string? name = null, Func<string, byte[]?>? readFile = null)
        : this(new WorldOptions { Level = level, ReadFile = readFile }, "", name, null) { }

    // The names of files are relative to `folder`, which is empty or ends in a slash.
    internal Piece(WorldOptions options, string folder, string? name, UpAxis? up) {
        using var arena = new Arena();
        using var sources = new Sources(options.ReadFile);
        SceneText.Generate(options, sources, folder, up);

        skulk_scene_options native;
        C.skulk_scene_options_init(&native);
        native.files = sources.Files;

        skulk_piece* piece;
        skulk_error error;
        byte* path = arena.Name(folder + SceneText.SceneFile, nameof(options));
        Status status =
            C.skulk_piece_read(path, &native, arena.OptionalName(name, nameof(name)), &piece, &error);
        if (status != Status.Ok) throw sources.Explain(status, &error);
        pointer = (IntPtr)piece;
    }

    /// <summary>Frees a piece that was never disposed.</summary>
    ~Piece() => Free();

    internal skulk_piece* Pointer =>
        pointer != IntPtr.Zero ? (skulk_piece*)pointer : throw new ObjectDisposedException(nameof(Piece));

    /// <summary>Gives up the game's hold on the piece.</summary>
    public void Dispose() {
        Free();
        GC.SuppressFinalize(this);
    }

    private void Free() {
        IntPtr owned = Interlocked.Exchange(ref pointer, IntPtr.Zero);
        if (owned != IntPtr.Zero) C.skulk_piece_destroy((skulk_piece*)owned);
    }
}
