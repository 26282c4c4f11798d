namespace Skulk;

// Recording, letting a debugger in, and debug shapes.
public sealed unsafe partial class World {
    private const int LastPort = 65535;

    /// <summary>Starts to record all input, the answers of host functions included.</summary>
    /// <param name="seconds">Keep only the end of the run: at least this much. With 0, all is kept.</param>
    /// <param name="memoryLimit">Keep only as much of the end as fits in so many bytes.</param>
    public void Record(double seconds = 0, int memoryLimit = 0) {
        if (memoryLimit < 0)
            throw new ArgumentOutOfRangeException(nameof(memoryLimit), memoryLimit, "Expected 0 or more.");

        using var call = new Call(this);
        skulk_record_options options;
        C.skulk_record_options_init(&options);
        (options.seconds, options.memory_limit) = (seconds, (nuint)memoryLimit);
        call.Check(C.skulk_world_record(Pointer, &options));
    }

    /// <summary>A <c>.skrec</c> file that ends now, which Skulk's tools play without the game.</summary>
    public byte[] Recording() {
        using var call = new Call(this);
        skulk_bytes recording;
        call.Check(C.skulk_world_recording(Pointer, &recording));
        return CopyAndFree(&recording);
    }

    /// <summary>Stops recording, and frees what has been recorded.</summary>
    public void StopRecording() {
        using var call = new Call(this);
        call.Check(C.skulk_world_stop_recording(Pointer));
    }

    /// <summary>Lets <c>skulk-demo --attach</c> and other debuggers in, on loopback alone.</summary>
    /// <param name="port">With 0, the system picks a free one.</param>
    /// <param name="token">8 to 64 letters and digits; by default a random one.</param>
    /// <param name="socket">With false, debuggers come through <see cref="Relay"/> alone.</param>
    /// <returns>"port:token".</returns>
    public string Listen(int port = 0, string? token = null, bool socket = true) {
        if (port is < 0 or > LastPort)
            throw new ArgumentOutOfRangeException(nameof(port), port, $"Expected 0 to {LastPort}.");

        using var call = new Call(this);
        skulk_listen_options options;
        C.skulk_listen_options_init(&options);
        (options.port, options.has_socket) = ((uint)port, C.Flag(socket));
        options.token = call.OptionalName(token, nameof(token));

        byte* address;
        call.Check(C.skulk_world_listen(Pointer, &options, &address));
        return C.StringOf(address);
    }

    /// <summary>Closes the port and drops every debugger.</summary>
    public void StopListening() {
        using var call = new Call(this);
        call.Check(C.skulk_world_stop_listening(Pointer));
    }

    /// <summary>
    /// For a transport of the game's own. Call it once a frame, with no bytes if none have come.
    /// </summary>
    /// <returns>What is to go to the debugger. If that is not welcome, send the reply and hang up.</returns>
    public (byte[] Reply, bool IsWelcome) Relay(ReadOnlySpan<byte> received = default) {
        using var call = new Call(this);
        void* reply = null;
        nuint size = 0;
        fixed (byte* first = received) {
            Status status = C.skulk_world_relay(Pointer, first, (nuint)received.Length, &reply, &size);
            bool isWelcome = call.CheckUnless(Status.Gone, status);
            return (new ReadOnlySpan<byte>(reply, (int)size).ToArray(), isWelcome);
        }
    }

    /// <summary>Says that the relayed debugger has gone.</summary>
    public void EndRelay() {
        using var call = new Call(this);
        call.Check(C.skulk_world_end_relay(Pointer));
    }

    /// <summary>
    /// Gives the level and its agents as lines and triangles, for gizmos. It changes no run.
    /// </summary>
    /// <param name="parts">What to draw, such as <c>Part.Wall | Part.Path</c>.</param>
    /// <param name="line">Gets each line. It must not use the world.</param>
    /// <param name="triangle">The same for triangles.</param>
    public void Draw(Part parts, Action<Vec, Vec, Mark>? line, Action<Vec, Vec, Vec, Mark>? triangle = null) {
        using var call = new Call(this);
        call.Check(new Painter(this, line, triangle).Paint(parts));
    }
}

/// <summary>What comes with each debug shape.</summary>
public readonly struct Mark {
    internal unsafe Mark(World world, skulk_mark* mark) {
        (Part, Colour) = (mark->part, mark->colour);
        Agent = Skulk.Agent.OrNull(world, mark->agent);
        Name = world.Strings.Get(mark->name);
    }

    /// <summary>What the shape stands for.</summary>
    public Part Part { get; }

    /// <summary>A suggestion, as 0xRRGGBBAA.</summary>
    public uint Colour { get; }

    /// <summary>Whose it is; null for a part of the level.</summary>
    public Agent? Agent { get; }

    /// <summary>That of its area, link, state or sense.</summary>
    public string? Name { get; }
}
