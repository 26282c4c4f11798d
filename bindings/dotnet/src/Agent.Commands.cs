namespace Skulk;

// Commands, which take effect at once.
public readonly unsafe partial record struct Agent {
    /// <summary>
    /// Starts walking to a point or an agent. An <see cref="EventKind.Arrived"/> says how it ends.
    /// </summary>
    /// <param name="goal">If it is out of reach, the agent goes as near as it can.</param>
    /// <param name="speed">For this move alone.</param>
    /// <param name="stopDistance">For this move alone.</param>
    /// <param name="pass">It does not brake, so the next move carries on at full speed.</param>
    /// <returns>False if it is in a final state, or the goal has been removed.</returns>
    public bool SetDestination(Place goal, double? speed = null, double? stopDistance = null,
        bool pass = false) {
        if (speed <= 0) throw new ArgumentOutOfRangeException(nameof(speed), speed, "Expected more than 0.");
        if (stopDistance < 0)
            throw new ArgumentOutOfRangeException(nameof(stopDistance), stopDistance, "Expected 0 or more.");

        using var call = Begin();
        skulk_move move;
        C.skulk_move_init(&move);
        (move.target, move.point) = (goal.Agent.id, call.Point(goal.Point));

        skulk_move_options options;
        C.skulk_move_options_init(&options);
        options.speed = speed ?? options.speed;
        options.stop_distance = stopDistance ?? options.stop_distance;
        options.pass = C.Flag(pass);
        return IsTaken(call, C.skulk_agent_move_with(call.Pointer, id, &move, &options));
    }

    /// <summary>Ends its move.</summary>
    public void Stop() {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_stop(call.Pointer, id));
    }

    /// <summary>Places its body as a spawn would be.</summary>
    public void Teleport(Point to) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_teleport(call.Pointer, id, call.Point(to)));
    }

    /// <summary>Moves a body whose field "driven" is true, on or off the floor.</summary>
    public void SetPosition(Point position, Point? velocity = null, Point? facing = null) {
        using var call = Begin();
        Vec moving = call.Point(velocity ?? default), looking = call.Point(facing ?? default);
        IsTaken(call, C.skulk_agent_set_position(call.Pointer, id, call.Point(position),
            velocity == null ? null : &moving, facing == null ? null : &looking));
    }

    /// <summary>Starts turning toward a point or an agent.</summary>
    public void Face(Place what) {
        using var call = Begin();
        Vec point = call.Point(what.Point);
        if (what.IsAgent) {
            Agent other = what.Agent;
            if (other.World != world) throw new ArgumentException("It is in another world.", nameof(what));
            if (!other.Exists) return;
            if (!other.HasBody) throw new ArgumentException("The agent to face has no body.", nameof(what));
            point = other.Position;
        }
        IsTaken(call, C.skulk_agent_face(call.Pointer, id, point));
    }

    /// <summary>Keeps its facing on a point or an agent while it walks, until null.</summary>
    public void LookAt(Place? what) {
        using var call = Begin();
        Value target = what is not Place place ? Value.Nil : place.IsAgent ? (Value)place.Agent : place.Point;
        IsTaken(call, C.skulk_agent_look_at(call.Pointer, id, call.Value(target)));
    }

    /// <summary>Knocks it back. Walls, pits and bodies stop it, and its move goes on afterwards.</summary>
    public void Push(Point velocity, double seconds) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_push(call.Pointer, id, call.Point(velocity), seconds));
    }

    /// <summary>
    /// Has its timers and its body run so many times as fast, for good or for a while. 0 freezes both.
    /// </summary>
    public void SetPace(double pace, double? seconds = null) {
        using var call = Begin();
        IsTaken(call, seconds == null
            ? C.skulk_agent_set_pace(call.Pointer, id, pace)
            : C.skulk_agent_set_pace_for(call.Pointer, id, pace, seconds.Value));
    }

    /// <summary>
    /// In flight it crosses pits, ignores areas, and passes over walkers. Walls still stop it.
    /// </summary>
    public void SetFlying(bool isFlying) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_set_flying(call.Pointer, id, C.Flag(isFlying)));
    }

    /// <summary>Sends its behaviour an event, which arrives in the next step. The data is copied.</summary>
    public void Send(string name, Value data = default) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_send(call.Pointer, id, call.Name(name, nameof(name)), call.Value(data)));
    }

    /// <summary>Gives the game an <see cref="EventKind.Emit"/> from this agent.</summary>
    public void Emit(string name, Value data = default) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_emit(call.Pointer, id, call.Name(name, nameof(name)), call.Value(data)));
    }

    /// <summary>Gives the game an <see cref="EventKind.Log"/> from this agent.</summary>
    public void Log(string message) {
        using var call = Begin();
        IsTaken(call, C.skulk_agent_log(call.Pointer, id, call.Name(message, nameof(message))));
    }

    /// <summary>Changes its state. Gives false if it is faulted, or in a final state.</summary>
    public bool Go(string state) {
        using var call = Begin();
        return IsTaken(call, C.skulk_agent_go(call.Pointer, id, call.Name(state, nameof(state))));
    }

    /// <summary>Takes it out of the world. Gives false if it is gone already.</summary>
    public bool Remove() {
        using var call = Begin();
        return call.CheckUnless(Status.Gone, C.skulk_agent_remove(call.Pointer, id));
    }

    // The library also says Gone of an agent in a final state, and of another agent in the arguments. Those
    // are a part of play, so they give false. Any other failure throws.
    private bool IsTaken(Call call, Status status) {
        if (status == Status.Gone && Exists) return false;
        call.Check(status);
        return true;
    }
}
