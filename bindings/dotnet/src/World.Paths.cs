namespace Skulk;

// Paths, and other questions about the level.
public sealed unsafe partial class World {
    /// <summary>The shortest path for a body of this radius.</summary>
    /// <param name="from">The path starts at the nearest point to this that fits.</param>
    /// <param name="to">If it is out of reach, the path ends as near as it can.</param>
    /// <param name="radius">That of the body.</param>
    /// <param name="height">The path keeps out from under ceilings that are lower.</param>
    /// <param name="costs">Prices by the name of an area or a link; false bars one.</param>
    /// <param name="into">A path to fill, in place of a new one.</param>
    public NavPath Path(Point from, Point to, double radius = 0, double height = 0, Table? costs = null,
        NavPath? into = null) {
        using var call = new Call(this);
        skulk_path_options options = PathOptions(call, radius, height, costs);
        skulk_path* path;
        call.Check(C.skulk_world_path(Pointer, call.Point(from), call.Point(to), &options, &path));
        return (into ?? new NavPath()).Fill(this, path);
    }

    /// <summary>Asks for what <see cref="Path"/> gives, and leaves the search to the steps to come.</summary>
    public PathRequest RequestPath(Point from, Point to, double radius = 0, double height = 0,
        Table? costs = null) {
        using var call = new Call(this);
        skulk_path_options options = PathOptions(call, radius, height, costs);
        skulk_request id;
        call.Check(C.skulk_world_request_path(Pointer, call.Point(from), call.Point(to), &options, &id));
        return new PathRequest(this, id);
    }

    /// <summary>The request with this id; null if there never was one.</summary>
    public PathRequest? GetRequest(long id) {
        using var call = new Call(this);
        skulk_request found;
        return C.skulk_world_request(Pointer, (ulong)id, &found) == Status.Ok
            ? new PathRequest(this, found)
            : null;
    }

    /// <summary>Does now, for a loading screen, what the first paths of this radius would.</summary>
    public void PreparePaths(double radius = 0) {
        using var call = new Call(this);
        call.Check(C.skulk_world_prepare_paths(Pointer, radius));
    }

    /// <summary>
    /// Does about so many seconds of that work. Gives the progress, which is 1 once all is done.
    /// </summary>
    public double PreparePathsSlice(double seconds, double radius = 0) {
        using var call = new Call(this);
        double progress;
        call.Check(C.skulk_world_prepare_paths_slice(Pointer, radius, seconds, &progress));
        return progress;
    }

    /// <summary>The nearest point where a body of this radius fits.</summary>
    public Vec Snap(Point point, double radius = 0) {
        using var call = new Call(this);
        Vec nearest;
        call.Check(C.skulk_world_snap(Pointer, call.Point(point), radius, &nearest));
        return nearest;
    }

    /// <summary>
    /// A point where a body of this radius fits. It draws from the world's seed, so it changes the run.
    /// </summary>
    public Vec RandomPoint(double radius = 0) {
        using var call = new Call(this);
        Vec point;
        call.Check(C.skulk_world_random_point(Pointer, radius, &point));
        return point;
    }

    /// <summary>A random point that suits the options; null if there is none.</summary>
    /// <param name="around">The point can be walked to from here. With null, it may be anywhere.</param>
    /// <param name="within">The longest walk from there.</param>
    /// <param name="beyond">The shortest.</param>
    /// <param name="radius">That of the body that must fit.</param>
    /// <param name="hiddenFrom">None of these may see it.</param>
    /// <param name="seenFrom">All of these must.</param>
    /// <param name="costs">Only what they bar matters.</param>
    public Vec? RandomPoint(Place? around, double? within = null, double beyond = 0, double radius = 0,
        ReadOnlySpan<Place> hiddenFrom = default, ReadOnlySpan<Place> seenFrom = default,
        Table? costs = null) {
        if (within < 0) throw new ArgumentOutOfRangeException(nameof(within), within, "Expected 0 or more.");

        using var call = new Call(this);
        skulk_point_options options;
        C.skulk_point_options_init(&options);
        (options.within, options.beyond, options.radius) = (within ?? options.within, beyond, radius);
        options.costs = call.Value(costs);

        skulk_place centre = call.Place(around.GetValueOrDefault());
        options.around = around == null ? null : &centre;
        options.hidden_from = call.Places(hiddenFrom);
        options.hidden_from_count = (nuint)hiddenFrom.Length;
        options.seen_from = call.Places(seenFrom);
        options.seen_from_count = (nuint)seenFrom.Length;

        Vec point;
        byte isFound;
        call.Check(C.skulk_world_random_point_with(Pointer, &options, &point, &isFound));
        return isFound != 0 ? point : null;
    }

    /// <summary>Where a wall stops a ray; null if none does. Pits do not.</summary>
    public Vec? Raycast(Point from, Point to) {
        using var call = new Call(this);
        Vec hit;
        byte isBlocked;
        call.Check(C.skulk_world_raycast(Pointer, call.Point(from), call.Point(to), &isBlocked, &hit));
        return isBlocked != 0 ? hit : null;
    }

    /// <summary>Where a body that slides straight is stopped; null if it is not.</summary>
    public Vec? Sweep(Point from, Point to, double radius = 0) {
        using var call = new Call(this);
        Vec stop;
        byte isStopped;
        call.Check(C.skulk_world_sweep(Pointer, call.Point(from), call.Point(to), radius, &isStopped, &stop));
        return isStopped != 0 ? stop : null;
    }

    /// <summary>The name of the area at a point, or null.</summary>
    public string? AreaAt(Point point) {
        using var call = new Call(this);
        byte* name;
        call.Check(C.skulk_world_area_at(Pointer, call.Point(point), &name));
        return call.String(name);
    }

    /// <summary>The box around all floors.</summary>
    public (Vec Low, Vec High) Bounds() {
        using var call = new Call(this);
        Vec low, high;
        call.Check(C.skulk_world_bounds(Pointer, &low, &high));
        return (low, high);
    }

    private static skulk_path_options PathOptions(Call call, double radius, double height, Table? costs) {
        skulk_path_options options;
        C.skulk_path_options_init(&options);
        options.radius = radius;
        options.height = height;
        options.costs = call.Value(costs);
        return options;
    }
}
