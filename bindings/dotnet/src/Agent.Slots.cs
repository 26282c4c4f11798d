namespace Skulk;

// Claims, and the slots that agents take turns at.
public readonly unsafe partial record struct Agent {
    /// <summary>
    /// Makes the other its claim and its target. Gives false if somebody else has claimed that.
    /// </summary>
    public bool Claim(Agent other) {
        using var call = Begin();
        byte isClaimed;
        return IsTaken(call, C.skulk_agent_claim(call.Pointer, id, other.id, &isClaimed)) && isClaimed != 0;
    }

    /// <summary>Gives up its claim.</summary>
    public void Release() {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_release(call.Pointer, id));
    }

    /// <summary>
    /// Takes a place in the owner's slot. Gives false if that is full, since the game cannot wait.
    /// </summary>
    /// <param name="owner">Whose slot it is.</param>
    /// <param name="slot">Any name.</param>
    /// <param name="capacity">
    /// By default the last one given, else the owner's field of that name, else 1.
    /// </param>
    public bool Occupy(Agent owner, string slot, int? capacity = null) {
        if (capacity < 0)
            throw new ArgumentOutOfRangeException(nameof(capacity), capacity, "Expected 0 or more.");

        using var call = Begin();
        byte* name = call.Name(slot, nameof(slot));
        byte isAdmitted;
        return IsTaken(call, C.skulk_agent_occupy(
            call.Pointer, id, owner.id, name, capacity ?? -1, &isAdmitted))
            && isAdmitted != 0;
    }

    /// <summary>Leaves the owner's slot, or its queue. Gives whether it was in either.</summary>
    public bool Vacate(Agent owner, string slot) {
        using var call = Begin();
        byte* name = call.Name(slot, nameof(slot));
        byte wasIn;
        return IsTaken(call, C.skulk_agent_vacate(call.Pointer, id, owner.id, name, &wasIn)) && wasIn != 0;
    }

    /// <summary>1 at the head of the slot's queue, and so on; null if it is not waiting there.</summary>
    public int? PlaceInQueue(Agent owner, string slot) {
        using var call = Begin();
        nuint place = 0;
        IsTaken(call, C.skulk_agent_place_in_queue(
            call.Pointer, id, owner.id, call.Name(slot, nameof(slot)), &place));
        return place == 0 ? null : (int)place;
    }

    /// <summary>Those who occupy its slot, in the order of asking.</summary>
    public Agent[] Occupants(string slot) {
        var agents = new Agent[Occupants(slot, [])];
        Occupants(slot, agents);
        return agents;
    }

    /// <summary>The same, into a span. Gives how many there are, which may be more than fit.</summary>
    public int Occupants(string slot, Span<Agent> into) {
        using var call = Begin();
        skulk_agent* ids = call.Take<skulk_agent>(into.Length);
        nuint room = (nuint)into.Length, count = 0;
        IsTaken(call, C.skulk_agent_occupants(
            call.Pointer, id, call.Name(slot, nameof(slot)), ids, room, &count));
        return call.Fill(into, ids, count);
    }

    /// <summary>Those who wait for its slot, in the order of asking.</summary>
    public Agent[] QueueFor(string slot) {
        var agents = new Agent[QueueFor(slot, [])];
        QueueFor(slot, agents);
        return agents;
    }

    /// <summary>The same, into a span. Gives how many there are, which may be more than fit.</summary>
    public int QueueFor(string slot, Span<Agent> into) {
        using var call = Begin();
        skulk_agent* ids = call.Take<skulk_agent>(into.Length);
        nuint room = (nuint)into.Length, count = 0;
        IsTaken(call, C.skulk_agent_queue_for(
            call.Pointer, id, call.Name(slot, nameof(slot)), ids, room, &count));
        return call.Fill(into, ids, count);
    }
}
