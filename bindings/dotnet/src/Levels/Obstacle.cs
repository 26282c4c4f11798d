namespace Skulk;

/// <summary>Something that stands in the way, from <see cref="World.AddObstacle"/>.</summary>
public readonly unsafe record struct Obstacle {
    private readonly World? world;
    private readonly skulk_obstacle id;

    internal Obstacle(World world, skulk_obstacle id) => (this.world, this.id) = (world, id);

    /// <summary>Its number, which is the same after a load. See <see cref="World.GetObstacle"/>.</summary>
    public long Id => (long)id.serial;

    /// <summary>Who may stand in it. It is null once that agent, or the obstacle, has been removed.</summary>
    public Agent? Owner {
        get {
            using var call = Begin();
            skulk_agent owner = default;
            call.CheckUnless(Status.Gone, C.skulk_obstacle_owner(call.Pointer, id, &owner));
            return Agent.OrNull(world!, owner);
        }
    }

    /// <summary>Gives it a new outline. Throws if it has been removed.</summary>
    public void Move(Shape shape) {
        using var call = Begin();
        call.Check(C.skulk_obstacle_move(call.Pointer, id, call.Shape(shape)));
    }

    /// <summary>Takes it away. Gives false if it is gone already.</summary>
    public bool Remove() {
        using var call = Begin();
        return call.CheckUnless(Status.Gone, C.skulk_obstacle_remove(call.Pointer, id));
    }

    /// <summary>Whether both have one number in one world.</summary>
    public bool Equals(Obstacle other) => world == other.world && Id == other.Id;

    /// <inheritdoc/>
    public override int GetHashCode() => Id.GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"obstacle #{Id}";

    private Call Begin() =>
        new(world ?? throw new InvalidOperationException("The obstacle has never been set."));
}
