namespace Skulk;

/// <summary>
/// A path, from <see cref="World.Path"/>. One can be filled again and again, to make no garbage.
/// </summary>
public sealed unsafe class NavPath {
    private readonly List<Vec> points = [];
    private readonly List<string?> links = [];
    private readonly List<Obstacle> obstacles = [];

    /// <summary>From the start to the end, both included.</summary>
    public IReadOnlyList<Vec> Points => points;

    /// <summary>Seen from above.</summary>
    public double Length { get; private set; }

    /// <summary>Its length, with the prices of areas, links and obstacles.</summary>
    public double Cost { get; private set; }

    /// <summary>If not, it ends at the nearest point to the goal that can be reached.</summary>
    public bool Complete { get; private set; }

    /// <summary>
    /// For each point, the name of the link that leads on: "" if it has none, and null for a walk.
    /// </summary>
    public IReadOnlyList<string?> Links => links;

    /// <summary>The breakable ones that it goes through, in order.</summary>
    public IReadOnlyList<Obstacle> Obstacles => obstacles;

    internal NavPath Fill(World world, skulk_path* path) {
        using var call = new Call(world);
        (Length, Cost, Complete) = (path->length, path->cost, path->complete != 0);

        points.Clear();
        links.Clear();
        for (nuint i = 0; i < path->count; i++) {
            points.Add(path->points[i]);
            links.Add(call.String(path->links[i]));
        }

        skulk_obstacle* crossed;
        nuint count;
        call.Check(C.skulk_path_obstacles(call.Pointer, path, &crossed, &count));
        obstacles.Clear();
        for (nuint i = 0; i < count; i++) obstacles.Add(new Obstacle(world, crossed[i]));
        return this;
    }
}

/// <summary>
/// A path that the steps to come find a little at a time, from <see cref="World.RequestPath"/>.
/// </summary>
public sealed unsafe class PathRequest {
    private readonly World world;
    private readonly skulk_request id;
    private NavPath? answer;

    internal PathRequest(World world, skulk_request id) => (this.world, this.id) = (world, id);

    /// <summary>Its number, which is the same after a load. See <see cref="World.GetRequest"/>.</summary>
    public long Id => (long)id.serial;

    /// <summary>
    /// Null until the path has been found, and from then on the path. Throws if it was cancelled.
    /// </summary>
    public NavPath? Poll() {
        using var call = new Call(world);

        // The world is asked even after it has answered, since a load may have opened the request again.
        skulk_path* path;
        Status status = C.skulk_request_poll(call.Pointer, id, &path);
        if (status == Status.Gone && answer != null) return answer;

        call.Check(status);
        return answer = path == null ? null : new NavPath().Fill(world, path);
    }

    /// <summary>Drops the request. Gives false if it has been collected or cancelled already.</summary>
    public bool Cancel() {
        using var call = new Call(world);
        return call.CheckUnless(Status.Gone, C.skulk_request_cancel(call.Pointer, id));
    }
}
