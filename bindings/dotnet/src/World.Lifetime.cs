namespace Skulk;

// Making a world, keeping it to one thread at a time, and freeing it.
public sealed unsafe partial class World : IDisposable {
    // The collector sees only this small object, so it is told of the rest, or dropped worlds would pile up.
    private const long NativeBytes = 1024 * 1024;

    private readonly HostFunctions hostFunctions;
    private readonly string folder;
    private skulk_scene* scene;

    // The thread that is in a call, or 0; and how many calls it is in, through callbacks.
    private int thread;
    private int depth;

    /// <summary>Makes a world. Dispose it when the level ends.</summary>
    public World(WorldOptions options)
        : this(null, options ?? throw new ArgumentNullException(nameof(options))) { }

    // Without a `path`, the options are a WorldOptions.
    private World(string? path, SceneOptions options) {
        Sources = new Sources(options.ReadFile, options.StampFile);
        hostFunctions = new HostFunctions(this);
        folder = path == null ? "" : path[..(path.LastIndexOfAny(['/', '\\']) + 1)];

        try {
            Open(path, options);
            ConnectHost(options);

            // Without scripts, a level's own enemies could not run. Whoever opens it so wants only its paths.
            bool hasScripts = options is not WorldOptions { Scripts: null, Sources.Count: 0 };
            if (hasScripts) Populate();
        } catch (Exception) {
            Dispose();
            throw;
        }
    }

    /// <summary>Frees a world that was never disposed.</summary>
    ~World() => Free();

    internal skulk_world* Pointer { get; private set; }
    internal Arena Arguments { get; } = new();
    internal StringCache Strings { get; } = new();
    internal TablePool EventTables { get; } = new();
    internal Sources Sources { get; }
    private skulk_scripts* Scripts => C.skulk_scene_scripts(scene);

    /// <summary>Whether it has been disposed. Any use of it, or of its agents, then throws.</summary>
    public bool IsDisposed { get; private set; }

    /// <summary>Makes the world that a scene's file describes. A level's file is a scene too.</summary>
    public static World FromScene(string path, SceneOptions? options = null) {
        if (options is WorldOptions)
            throw new ArgumentException(
                "A scene has its own level and scripts; give it SceneOptions.", nameof(options));
        return new World(
            path ?? throw new ArgumentNullException(nameof(path)), options ?? new SceneOptions());
    }

    /// <summary>Frees the world now. A second call does nothing.</summary>
    public void Dispose() {
        if (IsDisposed) return;

        Enter();
        try {
            if (depth > 1)
                throw new SkulkException(Status.Busy, "a world cannot be disposed inside its own callback");
            Free();
            GC.SuppressFinalize(this);
        } finally {
            Leave();
        }
    }

    internal static ObjectDisposedException Closed() => new(nameof(World), "The world has been closed.");

    internal void Enter() {
        int caller = Environment.CurrentManagedThreadId;
        int other = Interlocked.CompareExchange(ref thread, caller, 0);
        if (other != 0 && other != caller)
            throw new InvalidOperationException(
                "Another thread is using the world; use it from one at a time.");

        depth++;
        if (!IsDisposed) return;
        Leave();
        throw Closed();
    }

    internal void Leave() {
        if (--depth > 0) return;
        Sources.ForgetFailure();
        Volatile.Write(ref thread, 0);
    }

    private void Open(string? path, SceneOptions options) {
        if (options.Edition is not (null or 1 or 2))
            throw new ArgumentException($"Edition is {options.Edition}; expected 1 or 2.", nameof(options));
        if (options.Threads < 1)
            throw new ArgumentException(
                $"Threads is {options.Threads}; expected 1 or more.", nameof(options));

        // The agents wait, since their scripts may need the game's functions.
        skulk_scene_options native;
        C.skulk_scene_options_init(&native);
        native.level_only = 1;
        native.files = Sources.Files;

        if (path == null) {
            SceneText.Generate((WorldOptions)options, Sources);
            native.is_hosts_own = 1;
        } else {
            (native.has_seed, native.seed) = (C.Flag(options.Seed != null), options.Seed ?? 0);
            if (options.Watch is bool watch) native.watch = C.Flag(watch);
            if (options.KeepTracks is bool keepTracks) native.keep_tracks = C.Flag(keepTracks);
            (native.edition, native.threads) = ((uint)(options.Edition ?? 0), (uint)(options.Threads ?? 0));
        }

        using var call = new Call(this);
        skulk_scene* opened;
        skulk_error error;
        Status status = C.skulk_scene_open(
            call.Name(path ?? SceneText.SceneFile, nameof(path)), &native, &opened, &error);
        if (status != Status.Ok) throw Sources.Explain(status, &error);

        scene = opened;
        Pointer = C.skulk_scene_world(scene);
        Up = C.skulk_world_up(Pointer);
        GC.AddMemoryPressure(NativeBytes);
    }

    // Gives the scripts the game's files, pieces, texts, functions and types.
    private void ConnectHost(SceneOptions options) {
        using var call = new Call(this);
        call.Check(Sources.ServeStamps(Scripts));
        if (options.Pieces != null) call.Check(Sources.ServePieces(Pointer, options.Pieces));

        foreach ((string name, string text) in options.Sources) SetSource(name, text);
        foreach ((string name, HostFunction function) in options.Host) AddFunction(name, function);
        foreach ((string type, Dictionary<string, HostFunction> methods) in options.Types) {
            call.Check(C.skulk_scripts_add_type(Scripts, call.Name(type, nameof(options))));
            foreach ((string name, HostFunction method) in methods) AddMethod(type, name, method);
        }
    }

    private void Populate() {
        using var call = new Call(this);
        call.Check(C.skulk_world_populate(Pointer, C.skulk_scene_level(scene)));
        for (nuint i = 0; i < C.skulk_scene_spawn_count(scene); i++)
            call.Check(C.skulk_agent_spawn(Pointer, C.skulk_scene_spawn(scene, i), null));
    }

    // Nothing that this uses has a finalizer of its own, so it is as safe from the finalizer as from Dispose.
    private void Free() {
        IsDisposed = true;
        if (scene != null) {
            _ = C.skulk_scene_close(scene); // That fails only inside a callback.
            GC.RemoveMemoryPressure(NativeBytes);
        }
        scene = null;
        Pointer = null;

        // A constructor that has thrown may not have come as far as these.
        hostFunctions?.Dispose();
        Sources?.Dispose();
        Arguments?.Dispose();
    }
}
