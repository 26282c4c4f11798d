using System.Numerics;

namespace Skulk;

// Finding agents, and their positions in bulk. A call that fills a span fills as much as it has room for, and
// gives how many there are in all.
public sealed unsafe partial class World {
    /// <summary>The agent with this id; null if it has been removed, or never was.</summary>
    public Agent? GetAgent(long id) {
        using var call = new Call(this);
        skulk_agent found;
        Status status = C.skulk_world_agent(Pointer, (ulong)id, &found);
        return status != Status.NotFound && call.CheckUnless(Status.Gone, status)
            ? new Agent(this, found)
            : null;
    }

    /// <summary>The agents with any of the tags, or everybody, in the order of spawning.</summary>
    public Agent[] Find(Tags tags = default) {
        var agents = new Agent[Find([], tags)];
        Find(agents, tags);
        return agents;
    }

    /// <summary>The same, into a span. Gives how many there are, which may be more than fit.</summary>
    public int Find(Span<Agent> into, Tags tags = default) {
        using var call = new Call(this);
        skulk_agent* ids = call.Take<skulk_agent>(into.Length);
        nuint room = (nuint)into.Length, count;
        call.Check(tags.IsAbsent
            ? C.skulk_world_find(Pointer, null, ids, room, &count)
            : C.skulk_world_find_any(Pointer, call.Tags(tags), (nuint)tags.Count, ids, room, &count));
        return call.Fill(into, ids, count);
    }

    /// <summary>The bodies within a radius of a point, nearest first.</summary>
    public Agent[] Within(Point point, double radius, Tags tags = default) {
        var agents = new Agent[Within(point, radius, [], tags)];
        Within(point, radius, agents, tags);
        return agents;
    }

    /// <summary>The same, into a span. Gives how many there are, which may be more than fit.</summary>
    public int Within(Point point, double radius, Span<Agent> into, Tags tags = default) {
        using var call = new Call(this);
        Vec at = call.Point(point);
        skulk_agent* ids = call.Take<skulk_agent>(into.Length);
        nuint room = (nuint)into.Length, count;
        call.Check(tags.IsAbsent
            ? C.skulk_world_within(Pointer, at, radius, null, ids, room, &count)
            : C.skulk_world_within_any(Pointer, at, radius, call.Tags(tags), (nuint)tags.Count, ids,
                room, &count));
        return call.Fill(into, ids, count);
    }

    /// <summary>Copies the position of each body, for drawing thousands.</summary>
    /// <param name="positions">Gets as many as fit.</param>
    /// <param name="agents">Gets whose they are, unless it is empty.</param>
    /// <param name="tag">Only bodies with this tag count.</param>
    /// <returns>How many bodies there are, which may be more than fit.</returns>
    public int Positions(Span<Vec> positions, Span<Agent> agents = default, string? tag = null) {
        if (!agents.IsEmpty) agents = agents[..CheckRoom(agents.Length, positions.Length, nameof(agents))];

        using var call = new Call(this);
        skulk_agent* ids = agents.IsEmpty ? null : call.Take<skulk_agent>(agents.Length);
        byte* tagName = call.OptionalName(tag, nameof(tag));
        nuint count;
        fixed (Vec* first = positions)
            call.Check(C.skulk_world_tagged_positions(
                Pointer, tagName, ids, first, (nuint)positions.Length, &count));
        return call.Fill(agents, ids, count);
    }

    /// <inheritdoc cref="Positions(Span{Vec}, Span{Agent}, string?)"/>
    public int Positions(Span<Vector3> positions, Span<Agent> agents = default, string? tag = null) {
        using var call = new Call(this);
        var exact = new Span<Vec>(call.Take<Vec>(positions.Length), positions.Length);
        int count = Positions(exact, agents, tag);
        for (int i = 0; i < count && i < positions.Length; i++) positions[i] = (Vector3)exact[i];
        return count;
    }

    /// <summary>Moves many driven bodies: all of them, or none. A removed agent is passed over.</summary>
    public void SetPositions(ReadOnlySpan<Agent> agents, ReadOnlySpan<Vec> positions,
        ReadOnlySpan<Vec> velocities = default, ReadOnlySpan<Vec> facings = default) {
        int count = CheckRoom(positions.Length, agents.Length, nameof(positions));
        if (!velocities.IsEmpty) CheckRoom(velocities.Length, count, nameof(velocities));
        if (!facings.IsEmpty) CheckRoom(facings.Length, count, nameof(facings));

        using var call = new Call(this);
        if (count == 0) return;
        fixed (Vec* at = positions, moving = velocities, facing = facings)
            call.Check(C.skulk_world_set_positions(
                Pointer, call.Ids(agents), (nuint)count, at, moving, facing));
    }

    /// <summary>Copies where steering wants each body to go. That of a removed agent is zero.</summary>
    public void DesiredVelocities(ReadOnlySpan<Agent> agents, Span<Vec> into) {
        int count = CheckRoom(into.Length, agents.Length, nameof(into));

        using var call = new Call(this);
        if (count == 0) return;
        fixed (Vec* first = into)
            call.Check(C.skulk_world_desired_velocities(Pointer, call.Ids(agents), (nuint)count, first));
    }

    private static int CheckRoom(int length, int needed, string parameter) => length >= needed
        ? needed
        : throw new ArgumentException($"The span has {length} items; expected {needed}.", parameter);
}
