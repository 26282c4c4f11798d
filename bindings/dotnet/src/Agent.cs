namespace Skulk;

/// <summary>
/// Names one agent, for ever: copy it, compare it, and use it as a key. The default one is nobody. A command
/// to an agent that has been removed throws a <see cref="SkulkException"/>, so ask <see cref="Exists"/>
/// first. Its last values can still be read while an event that names it is being handled.
/// </summary>
public readonly unsafe partial record struct Agent {
    private readonly World? world;
    private readonly skulk_agent id;

    internal Agent(World world, skulk_agent id) =>
        (this.world, this.id) = (id.serial == 0 ? null : world, id);

    /// <summary>Counts up from 1 and is the same after a load. See <see cref="World.GetAgent"/>.</summary>
    public long Id => (long)id.serial;

    /// <summary>The world that it is in.</summary>
    public World World => world ?? throw Nobody();

    /// <summary>False once it has been removed, or its world disposed.</summary>
    public bool Exists {
        get {
            if (world == null || world.IsDisposed) return false;
            using var call = Begin();
            return C.skulk_agent_exists(call.Pointer, id) != 0;
        }
    }

    /// <summary>The name of its script.</summary>
    public string? Behaviour => Text(View().behaviour);

    /// <summary>What conditions and queries look for.</summary>
    public string? Tag => Text(View().tag);

    /// <summary>The innermost state; null before its first step.</summary>
    public string? State => Text(View().state);

    /// <summary>Seconds in that state.</summary>
    public double StateTime => View().state_time;

    /// <summary>The state that it has come from.</summary>
    public string? Previous => this["previous"] is { IsNil: false } state ? state.AsString : null;

    /// <summary>What the rule that led here gave.</summary>
    public Value Cause => this["cause"];

    /// <summary>Whether it is in a final state, such as "Dead".</summary>
    public bool IsFinal => View().is_final != 0;

    /// <summary>Whom it is after.</summary>
    public Agent? Target => OrNull(World, View().target);

    /// <summary>Where its <see cref="Target"/> was last in sight.</summary>
    public Vec? LastSeen => this["last_seen"] is { IsNil: false } point ? point.AsVec : null;

    /// <summary>Without one, its position and the like are zero.</summary>
    public bool HasBody => View().has_body != 0;

    /// <summary>Where its feet are.</summary>
    public Vec Position => View().position;

    /// <summary>Units a second.</summary>
    public Vec Velocity => View().velocity;

    /// <summary>A unit vector along the ground.</summary>
    public Vec Facing => View().facing;

    /// <summary>Where steering wants a driven body to go.</summary>
    public Vec DesiredVelocity => View().desired_velocity;

    /// <summary>Where its move is taking it.</summary>
    public Vec? Destination => ReadStatus() is { has_destination: not 0 } status ? status.destination : null;

    /// <summary>The length of the way there; 0 if it has no move.</summary>
    public double Remaining => ReadStatus().remaining;

    /// <summary>The name of the link that it is on: "" if that has none, and null if it is on none.</summary>
    public string? Link => Text(ReadStatus().link);

    /// <summary>The error that has stopped it.</summary>
    public string? Fault => Text(ReadStatus().fault);

    /// <summary>How many times as fast as the world it runs.</summary>
    public double CurrentPace => ReadStatus().pace;

    /// <summary>See <see cref="SetFlying"/>.</summary>
    public bool IsFlying => ReadStatus().is_flying != 0;

    /// <summary>What <see cref="SetUserData"/> has given it, or 0.</summary>
    public long UserData {
        get {
            using var call = Begin();
            return (long)C.skulk_agent_user_data(call.Pointer, id);
        }
    }

    internal skulk_agent Native => id;

    /// <summary>A field, as a script's <c>self.name</c>. Setting nil drops the agent's own value.</summary>
    public Value this[string name] {
        get {
            using var call = Begin();
            byte* field = call.Name(name, nameof(name));
            if (!Exists) View();

            skulk_value value;
            call.CheckUnless(Status.Gone, C.skulk_agent_get(call.Pointer, id, field, &value));
            return ValueConverter.FromC(value, World, null);
        }
        set => Set(name, value);
    }

    /// <summary>Sets a field. Unlike the indexer, it also compiles on an agent that is no variable.</summary>
    public void Set(string name, Value value) {
        using var call = Begin();
        call.Check(C.skulk_agent_set(call.Pointer, id, call.Name(name, nameof(name)), call.Value(value)));
    }

    /// <summary>Gives it a number of the game's, such as an entity's id. That is saved, not hashed.</summary>
    public void SetUserData(long data) {
        using var call = Begin();
        call.Check(C.skulk_agent_set_user_data(call.Pointer, id, (ulong)data));
    }

    /// <summary>Whether both name one agent, also across a load.</summary>
    public bool Equals(Agent other) {
        if (world != other.world || id.serial != other.id.serial || id.slot != other.id.slot) return false;
        if (world == null || id.world == other.id.world) return true;
        if (world.IsDisposed) return false;

        // A load has come between the two, after which the number may be another agent's.
        using var call = Begin();
        return C.skulk_agent_is(call.Pointer, id, other.id) != 0;
    }

    /// <inheritdoc/>
    public override int GetHashCode() => Id.GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => world == null ? "nobody" : $"agent #{Id}";

    internal static Agent? OrNull(World world, skulk_agent id) =>
        id.serial == 0 ? null : new Agent(world, id);

    internal static InvalidOperationException Nobody() => new("The agent is nobody: it has never been set.");

    private Call Begin() => new(World);

    private string? Text(byte* text) {
        using var call = Begin();
        return call.String(text);
    }

    // Throws for a removed agent, unless the world has kept its last values.
    private skulk_agent_view View() {
        using var call = Begin();
        var view = new skulk_agent_view { size = (nuint)sizeof(skulk_agent_view) };
        Status status = C.skulk_agent_read(call.Pointer, id, &view);
        if (view.id.serial == 0) call.Check(status);
        return view;
    }

    private skulk_agent_status ReadStatus() {
        using var call = Begin();
        skulk_agent_status status;
        C.skulk_agent_status_init(&status);
        if (!call.CheckUnless(Status.Gone, C.skulk_agent_read_status(call.Pointer, id, &status))) View();
        return status;
    }
}
