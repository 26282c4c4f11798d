using System.Collections;

namespace Skulk;

/// <summary>
/// Something that the game may want to show. What does not apply to its kind is null, nil or 0.
/// </summary>
public readonly struct WorldEvent {
    internal unsafe WorldEvent(World world, skulk_event* source) {
        Kind = source->kind;
        Time = source->time;
        Agent = new Agent(world, source->agent);
        Tag = world.Strings.Get(source->tag);
        Position = source->has_position != 0 ? source->position : null;
        From = world.Strings.Get(source->from);
        To = world.Strings.Get(source->to);
        Sender = Agent.OrNull(world, source->sender);
        Name = world.Strings.Get(source->name);
        Action = (long)source->action;
        Message = world.Strings.Get(source->message);

        // An arrival's data is the number of an obstacle.
        Value data = ValueConverter.FromC(source->data, world, world.EventTables);
        if (Kind != EventKind.Arrived)
            Data = data;
        else if (!data.IsNil)
            Obstacle = world.GetObstacle(data.AsInteger);
    }

    /// <summary>What has happened.</summary>
    public EventKind Kind { get; }

    /// <summary>The world's time at that moment.</summary>
    public double Time { get; }

    /// <summary>Whom it is about. It may have been removed since. A reload is about nobody.</summary>
    public Agent Agent { get; }

    /// <summary>The agent's, at that moment.</summary>
    public string? Tag { get; }

    /// <summary>The agent's, at that moment, if it has a body.</summary>
    public Vec? Position { get; }

    /// <summary>The state that was left, or in which an error happened.</summary>
    public string? From { get; }

    /// <summary>The state that was entered.</summary>
    public string? To { get; }

    /// <summary>Who has sent a message.</summary>
    public Agent? Sender { get; }

    /// <summary>That of what was emitted or sent, or of the action to play.</summary>
    public string? Name { get; }

    /// <summary>
    /// What came with it. A table is lent until the next step; <see cref="Value.AsTable"/> copies it.
    /// </summary>
    public Value Data { get; }

    /// <summary>
    /// The number to give to <see cref="World.Finish"/>, or that of the action to stop playing.
    /// </summary>
    public long Action { get; }

    /// <summary>The text of a log, an error or a reload; or why a state was entered.</summary>
    public string? Message { get; }

    /// <summary>Whether an arrival is at its goal.</summary>
    public bool Complete => Kind == EventKind.Arrived && Message == null;

    /// <summary>
    /// Why it is not: "unreachable", "blocked", "wall", "body", "obstacle" or "ungrounded".
    /// </summary>
    public string? Reason => Kind == EventKind.Arrived ? Message : null;

    /// <summary>The one that has to be broken, for the reason "obstacle".</summary>
    public Obstacle? Obstacle { get; }

    /// <summary>One line, for a log.</summary>
    public override string ToString() {
        string? states = To == null ? null : $"{From ?? "start"} -> {To}";
        string?[] words =
            [Agent.Id == 0 ? null : Agent.ToString(), states, Name, Data.IsNil ? null : $"{Data}", Message];
        return $"{Kind}: {string.Join(" ", words.Where(word => word != null))}";
    }
}

/// <summary>The unread events of a world. Going through them takes them, and allocates nothing.</summary>
public struct UnreadEvents : IEnumerable<WorldEvent>, IEnumerator<WorldEvent> {
    private readonly World world;

    internal UnreadEvents(World world) => this.world = world;

    /// <inheritdoc/>
    public WorldEvent Current { get; private set; }

    readonly object IEnumerator.Current => Current;

    /// <summary>For <c>foreach</c>.</summary>
    public readonly UnreadEvents GetEnumerator() => this;

    readonly IEnumerator<WorldEvent> IEnumerable<WorldEvent>.GetEnumerator() => this;

    readonly IEnumerator IEnumerable.GetEnumerator() => this;

    /// <inheritdoc/>
    public unsafe bool MoveNext() {
        using var call = new Call(world);
        skulk_event* next = C.skulk_world_next_event(call.Pointer);
        if (next != null) Current = new WorldEvent(world, next);
        return next != null;
    }

    readonly void IEnumerator.Reset() => throw new NotSupportedException("An event can be taken only once.");

    /// <inheritdoc/>
    public readonly void Dispose() { }
}
