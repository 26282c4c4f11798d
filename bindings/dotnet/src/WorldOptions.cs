namespace Skulk;

/// <summary>What the game adds to a scene's file. What is left null is up to the scene.</summary>
public class SceneOptions {
    /// <summary>Equal seeds and equal input give equal runs.</summary>
    public ulong? Seed { get; set; }

    /// <summary>Whether steps reload scripts and levels whose files have changed.</summary>
    public bool? Watch { get; set; }

    /// <summary>1 or 2. Without a scene's file, it is 2 by default.</summary>
    public int? Edition { get; set; }

    /// <summary>Whether tracks outlive reloads and saves. They do by default in edition 2.</summary>
    public bool? KeepTracks { get; set; }

    /// <summary>How many threads steer. They never change a result.</summary>
    public int? Threads { get; set; }

    /// <summary>The texts of behaviours and modules by name, in place of files.</summary>
    public Dictionary<string, string> Sources { get; } = [];

    /// <summary>The functions that scripts can call as <c>skulk.host.name()</c>.</summary>
    public Dictionary<string, HostFunction> Host { get; } = [];

    /// <summary>
    /// The methods that scripts can call on a <see cref="Handle"/>, by its type and their names.
    /// </summary>
    public Dictionary<string, Dictionary<string, HostFunction>> Types { get; } = [];

    /// <summary>
    /// Gives a piece that a save names, or null. With it, saves hold only the names of pieces.
    /// </summary>
    public Func<string, Piece?>? Pieces { get; set; }

    /// <summary>
    /// Reads scenes, levels and scripts in place of the disk. It gives null if there is no such file.
    /// </summary>
    public Func<string, byte[]?>? ReadFile { get; set; }

    /// <summary>
    /// With <see cref="ReadFile"/> and <see cref="Watch"/>: gives a number that changes when the file does,
    /// or 0 if it cannot tell. Without it, each look at a file reads it.
    /// </summary>
    public Func<string, ulong>? StampFile { get; set; }
}

/// <summary>All that a world is made of.</summary>
public sealed class WorldOptions : SceneOptions {
    /// <summary>A file's name, or shapes.</summary>
    public Level? Level { get; set; }

    /// <summary>
    /// The folder of behaviours: "zombie" is its <c>zombie.lua</c>. By default it is the current one.
    /// </summary>
    public string? Scripts { get; set; }

    /// <summary>
    /// Gives scripts <c>io</c>, <c>os</c> and <c>debug</c>, and with them the power to end the game.
    /// </summary>
    public bool Trusted { get; set; }

    /// <summary>Bytes, for all of the world's Lua.</summary>
    public long? MemoryLimit { get; set; }

    /// <summary>Lua instructions that one agent may run in a step before it is faulted.</summary>
    public long? AgentBudget { get; set; }

    /// <summary>The same for all agents together. The rest then wait for the next step.</summary>
    public long? StepBudget { get; set; }
}
