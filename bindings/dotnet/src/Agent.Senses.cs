namespace Skulk;

// What an agent sees, hears and remembers.
public readonly unsafe partial record struct Agent {
    /// <summary>The distance that conditions use, centre to centre.</summary>
    public double Distance(Place to) {
        using var call = Begin();
        double distance = 0;
        Status status = to.IsAgent
            ? C.skulk_agent_distance(call.Pointer, id, to.Agent.id, &distance)
            : C.skulk_agent_distance_to(call.Pointer, id, call.Point(to.Point), &distance);

        // A removed agent counts from where it last stood, for as long as that is known.
        if (call.CheckUnless(Status.Gone, status)) return distance;
        View();
        if (to.IsAgent) to.Agent.View();
        return distance;
    }

    /// <summary>Whether a point or an agent is within its field of view, with no wall between.</summary>
    public bool CanSee(Place what) {
        using var call = Begin();
        byte isSeen;
        Status status = what.IsAgent
            ? C.skulk_agent_can_see(call.Pointer, id, what.Agent.id, &isSeen)
            : C.skulk_agent_can_see_point(call.Pointer, id, call.Point(what.Point), &isSeen);
        return IsTaken(call, status) && isSeen != 0;
    }

    /// <summary>What a sense remembers of the one that it is most aware of; null if there is none.</summary>
    public SenseMemory? Recall(string sense) {
        using var call = Begin();
        skulk_memory memory;
        C.skulk_memory_init(&memory);
        call.Check(C.skulk_agent_recall(call.Pointer, id, call.Name(sense, nameof(sense)), &memory));
        return memory.agent.serial == 0 ? null : new SenseMemory(World, memory);
    }

    /// <summary>
    /// Passes that memory on to the same sense of those with a tag. Gives false if there is none.
    /// </summary>
    public bool Tell(Tags whom, string sense, double radius = double.PositiveInfinity) =>
        Tell(default, whom, sense, radius);

    /// <summary>The same, to one agent.</summary>
    public bool Tell(Agent whom, string sense, double radius = double.PositiveInfinity) =>
        Tell(whom, default, sense, radius);

    /// <summary>The loudest noise of the last step; null if there was none.</summary>
    public Heard? Heard() {
        using var call = Begin();
        skulk_heard heard;
        C.skulk_heard_init(&heard);
        call.Check(C.skulk_agent_heard(call.Pointer, id, &heard));
        return heard.name == null ? null : new Heard(World, heard);
    }

    private bool Tell(Agent listener, Tags tags, string sense, double radius) {
        using var call = Begin();
        skulk_audience audience;
        C.skulk_audience_init(&audience);
        (audience.agent, audience.radius, audience.tag_count) = (listener.id, radius, (nuint)tags.Count);
        audience.tags = call.Tags(tags);

        byte* name = call.Name(sense, nameof(sense));
        byte isTold;
        return IsTaken(call, C.skulk_agent_tell(call.Pointer, id, &audience, name, &isTold)) && isTold != 0;
    }
}

/// <summary>What a sense knows of another agent, as that was last sensed.</summary>
public readonly struct SenseMemory {
    internal SenseMemory(World world, in skulk_memory memory) {
        Agent = new Agent(world, memory.agent);
        (Position, Velocity) = (memory.position, memory.velocity);
        (Awareness, Age, By) = (memory.awareness, memory.age, memory.by);
    }

    /// <summary>Whom it remembers.</summary>
    public Agent Agent { get; }

    /// <summary>Where that was.</summary>
    public Vec Position { get; }

    /// <summary>How it was moving.</summary>
    public Vec Velocity { get; }

    /// <summary>From 0 to 1.</summary>
    public double Awareness { get; }

    /// <summary>Seconds since it was sensed.</summary>
    public double Age { get; }

    /// <summary>How it was sensed.</summary>
    public SensedBy By { get; }
}

/// <summary>A noise, as one agent has heard it.</summary>
public readonly struct Heard {
    internal unsafe Heard(World world, in skulk_heard heard) {
        Name = world.Strings.Get(heard.name)!;
        (Position, Loudness) = (heard.position, heard.loudness);
        From = Agent.OrNull(world, heard.from);
        Data = ValueConverter.FromC(heard.data, world, null);
    }

    /// <summary>Such as "step".</summary>
    public string Name { get; }

    /// <summary>Where it sounded.</summary>
    public Vec Position { get; }

    /// <summary>From 1 at the noise to 0 at its radius.</summary>
    public double Loudness { get; }

    /// <summary>Who has made it.</summary>
    public Agent? From { get; }

    /// <summary>What came with it.</summary>
    public Value Data { get; }
}
