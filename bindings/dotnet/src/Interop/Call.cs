namespace Skulk;

// One call into an open world. While it lasts, the world is kept from the collector and from other threads,
// and the arguments that it has converted stay where they are.
internal readonly unsafe ref struct Call {
    private readonly World world;
    private readonly (int, long) top;

    public Call(World world) {
        this.world = world;
        world.Enter();
        top = world.Arguments.Top;
    }

    public skulk_world* Pointer => world.Pointer;

    public void Dispose() {
        world.Arguments.Top = top;
        world.Leave();
    }

    // Failures

    public void Check(Status status) {
        if (status != Status.Ok) throw Failure(status);
    }

    // Gives false for `allowed`, and throws for any other failure.
    public bool CheckUnless(Status allowed, Status status) {
        if (status != allowed) Check(status);
        return status == Status.Ok;
    }

    public SkulkException Failure(Status status) =>
        new(status, C.StringOf(C.skulk_world_error(Pointer)), world.Sources.Failure);

    // Arguments

    public T* Take<T>(int count) where T : unmanaged => world.Arguments.Take<T>(count);

    public byte* Name(string name, string parameter) => world.Arguments.Name(name, parameter);

    public byte* OptionalName(string? name, string parameter) =>
        world.Arguments.OptionalName(name, parameter);

    public Vec Point(Point point) => point.InAxes(world.Up);

    public skulk_value Value(in Value value) => ValueConverter.ToC(value, world.Up, world.Arguments);

    public skulk_shape Shape(in Shape shape) {
        Vec* points = Take<Vec>(shape.Count);
        for (int i = 0; i < shape.Count; i++) points[i] = Point(shape[i]);
        return new skulk_shape { points = points, count = (nuint)shape.Count };
    }

    public byte** Tags(Tags tags) {
        byte** names = (byte**)Take<IntPtr>(tags.Count);
        for (int i = 0; i < tags.Count; i++) names[i] = Name(tags[i], nameof(tags));
        return names;
    }

    public skulk_agent* Ids(ReadOnlySpan<Agent> agents) {
        skulk_agent* ids = Take<skulk_agent>(agents.Length);
        for (int i = 0; i < agents.Length; i++) ids[i] = agents[i].Native;
        return ids;
    }

    public skulk_place Place(in Place place) =>
        new() { agent = place.Agent.Native, point = Point(place.Point) };

    public skulk_place* Places(ReadOnlySpan<Place> places) {
        skulk_place* converted = Take<skulk_place>(places.Length);
        for (int i = 0; i < places.Length; i++) converted[i] = Place(places[i]);
        return converted;
    }

    // Results

    public string? String(byte* text) => world.Strings.Get(text);

    // Fills `agents` with as many of the `count` ids as it has room for, and gives that count.
    public int Fill(Span<Agent> agents, skulk_agent* ids, nuint count) {
        int filled = Math.Min((int)count, agents.Length);
        for (int i = 0; i < filled; i++) agents[i] = new Agent(world, ids[i]);
        return (int)count;
    }
}
