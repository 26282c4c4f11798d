namespace Skulk;

/// <summary>
/// A level, the agents on it, and time. Each frame, give your commands, <see cref="Step"/>, and take the
/// <see cref="Events"/>. Use a world from one thread at a time; worlds share nothing.
/// </summary>
public sealed unsafe partial class World {
    /// <summary>That of the native library.</summary>
    public static string Version => C.StringOf(C.skulk_version());

    /// <summary>The axis of height.</summary>
    public UpAxis Up { get; private set; }

    /// <summary>Seconds stepped so far.</summary>
    public double Time {
        get {
            using var call = new Call(this);
            return C.skulk_world_time(Pointer);
        }
    }

    /// <summary>The seconds of this step, or of the last.</summary>
    public double Dt {
        get {
            using var call = new Call(this);
            return C.skulk_world_dt(Pointer);
        }
    }

    /// <summary>
    /// What a host function has last thrown, with its stack trace. The script got only its message.
    /// </summary>
    public Exception? LastHostException => hostFunctions.LastException;

    /// <summary>Adds an agent, which enters its start state in the next step.</summary>
    /// <param name="at">Without it, the agent has no body.</param>
    /// <param name="behaviour">The name of its script. Without one, the game commands it.</param>
    /// <param name="tag">What conditions and queries look for.</param>
    /// <param name="fields">
    /// Values in place of the behaviour's <c>params</c>, such as "speed" or "facing".
    /// </param>
    public Agent Spawn(Point? at = null, string? behaviour = null, string? tag = null, Table? fields = null) {
        using var call = new Call(this);
        skulk_spawn spawn;
        C.skulk_spawn_init(&spawn);
        spawn.has_body = C.Flag(at != null);
        spawn.at = call.Point(at ?? default);
        spawn.behaviour = call.OptionalName(behaviour, nameof(behaviour));
        spawn.tag = call.OptionalName(tag, nameof(tag));

        skulk_value_as_table table = call.Value(fields).@as.table;
        spawn.fields = table.entries;
        spawn.field_count = table.count;

        skulk_agent id;
        call.Check(C.skulk_agent_spawn(Pointer, &spawn, &id));
        return new Agent(this, id);
    }

    /// <summary>Plays from 0 to 60 seconds. An error in a script is an event, and does not throw.</summary>
    public void Step(double dt) {
        using var call = new Call(this);
        if (depth == 1) EventTables.TakeBack(0);
        call.Check(C.skulk_world_step(Pointer, dt));
    }

    /// <summary>Takes the events that have come since the last time, oldest first.</summary>
    public UnreadEvents Events() => IsDisposed ? throw Closed() : new UnreadEvents(this);

    /// <summary>Ends an action. The script's <c>act</c> returns the result, or true if that is nil.</summary>
    public void Finish(long action, Value result = default) {
        using var call = new Call(this);
        call.Check(C.skulk_world_finish(Pointer, (ulong)action, call.Value(result)));
    }

    /// <summary>The actions that have yet to be finished, oldest first.</summary>
    public long[] OpenActions() {
        using var call = new Call(this);
        nuint count;
        call.Check(C.skulk_world_open_actions(Pointer, null, 0, &count));

        var actions = new long[count];
        fixed (long* first = actions)
            call.Check(C.skulk_world_open_actions(Pointer, (ulong*)first, count, &count));
        return actions;
    }

    /// <summary>Makes a noise, which agents within the radius hear in the next step.</summary>
    /// <param name="name">What senses and <c>when.hears</c> call it.</param>
    /// <param name="at">Where it sounds.</param>
    /// <param name="radius">How far it carries.</param>
    /// <param name="from">Whom senses become aware of.</param>
    /// <param name="data">What comes with it.</param>
    /// <param name="byPath">It goes round walls, and not through them.</param>
    public void Noise(string name, Point at, double radius, Agent? from = null, Value data = default,
        bool byPath = false) {
        using var call = new Call(this);
        skulk_noise_options options;
        C.skulk_noise_options_init(&options);
        options.from = from.GetValueOrDefault().Native;
        options.data = call.Value(data);
        options.by_path = C.Flag(byPath);
        call.Check(C.skulk_world_noise_with(
            Pointer, call.Name(name, nameof(name)), call.Point(at), radius, &options));
    }

    // Scripts

    /// <summary>
    /// Reads changed files now. If one is broken, this throws "file:line: why", and the old code plays on.
    /// </summary>
    public void Reload() {
        using var call = new Call(this);
        call.Check(C.skulk_scripts_reload(Scripts));
    }

    /// <summary>
    /// Gives the text of a behaviour or a module, in place of a file. New text counts at the next reload.
    /// </summary>
    public void SetSource(string name, string text) {
        using var call = new Call(this);
        call.Check(C.skulk_scripts_add_source(
            Scripts, call.Name(name, nameof(name)), call.Name(text, nameof(text))));
    }

    /// <summary>Lets scripts call <c>skulk.host.name(...)</c>.</summary>
    public void AddFunction(string name, HostFunction function) {
        if (function == null) throw new ArgumentNullException(nameof(function));

        using var call = new Call(this);
        call.Check(hostFunctions.Add(Scripts, null, call.Name(name, nameof(name)), function));
    }

    /// <summary>Lets scripts call <c>object:name(...)</c> on a <see cref="Handle"/> of this type.</summary>
    public void AddMethod(string type, string name, HostFunction method) {
        if (method == null) throw new ArgumentNullException(nameof(method));

        using var call = new Call(this);
        byte* typeName = call.Name(type, nameof(type));
        call.Check(C.skulk_scripts_add_type(Scripts, typeName));
        call.Check(hostFunctions.Add(Scripts, typeName, call.Name(name, nameof(name)), method));
    }

    // Saves

    /// <summary>Stores all but the level and the code.</summary>
    public byte[] Save() {
        using var call = new Call(this);
        skulk_bytes save;
        call.Check(C.skulk_world_save(Pointer, &save));
        return CopyAndFree(&save);
    }

    /// <summary>
    /// Goes back to a save of the same level. Agents that were saved are good again; later ones are gone.
    /// </summary>
    public void Load(ReadOnlySpan<byte> save) {
        using var call = new Call(this);
        fixed (byte* first = save) call.Check(C.skulk_world_load(Pointer, first, (nuint)save.Length));
    }

    /// <summary>A digest of what a save would hold. It is equal for equal runs, in any language.</summary>
    public ulong Hash() {
        using var call = new Call(this);
        ulong hash;
        call.Check(C.skulk_world_hash(Pointer, &hash));
        return hash;
    }

    private static byte[] CopyAndFree(skulk_bytes* bytes) {
        try {
            return new ReadOnlySpan<byte>(bytes->data, checked((int)bytes->size)).ToArray();
        } finally {
            C.skulk_bytes_free(bytes);
        }
    }
}
