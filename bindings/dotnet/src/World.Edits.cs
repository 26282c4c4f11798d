namespace Skulk;

// Changes to the level during play. The next query sees each, and a save holds it.
public sealed unsafe partial class World {
    /// <summary>Blocks a shape. A body under it moves to the nearest free point.</summary>
    /// <param name="shape">Its outline.</param>
    /// <param name="blocks">A fence blocks feet alone, and smoke eyes.</param>
    /// <param name="height">How far it reaches above its floor.</param>
    /// <param name="owner">Who may stand in it, and be seen and walked up to there.</param>
    /// <param name="cost">What breaking it adds to a path. Without this it cannot be broken.</param>
    public Obstacle AddObstacle(Shape shape, Blocks blocks = Blocks.All, double? height = null,
        Agent? owner = null, double? cost = null) {
        using var call = new Call(this);
        skulk_obstacle_options options;
        C.skulk_obstacle_options_init(&options);
        (options.blocks, options.owner) = (blocks, owner.GetValueOrDefault().Native);
        (options.height, options.cost) = (height ?? options.height, cost ?? options.cost);

        skulk_obstacle id;
        call.Check(C.skulk_obstacle_add_with(Pointer, call.Shape(shape), &options, &id));
        return new Obstacle(this, id);
    }

    /// <summary>The obstacle with this id; null if there never was one.</summary>
    public Obstacle? GetObstacle(long id) {
        using var call = new Call(this);
        skulk_obstacle found;
        return C.skulk_world_obstacle(Pointer, (ulong)id, &found) == Status.Ok
            ? new Obstacle(this, found)
            : null;
    }

    /// <summary>Lays plain floor over the walls, pits and areas there, or adds new ground.</summary>
    public Edit AddFloor(Shape shape) {
        using var call = new Call(this);
        skulk_edit id;
        call.Check(C.skulk_world_add_floor(Pointer, call.Shape(shape), &id));
        return new Edit(this, id);
    }

    /// <summary>Takes the floor away, and leaves the view.</summary>
    public Edit AddPit(Shape shape) {
        using var call = new Call(this);
        skulk_edit id;
        call.Check(C.skulk_world_add_pit(Pointer, call.Shape(shape), &id));
        return new Edit(this, id);
    }

    /// <summary>Gives some floor a name and a price.</summary>
    public Edit AddArea(Area area) {
        if (area == null) throw new ArgumentNullException(nameof(area));

        using var call = new Call(this);
        byte* name = call.OptionalName(area.Name, nameof(area));
        skulk_edit id;
        call.Check(C.skulk_world_add_area(Pointer, name, call.Shape(area.Shape), area.Cost, &id));
        return new Edit(this, id);
    }

    /// <summary>Adds a link. Its ends move to the nearest floor.</summary>
    public Edit AddLink(Link link) {
        if (link == null) throw new ArgumentNullException(nameof(link));
        if (link.Cost < 0 || link.Capacity < 1)
            throw new ArgumentException("A link's Cost is from 0 up, and its Capacity from 1.", nameof(link));

        using var call = new Call(this);
        skulk_link native;
        C.skulk_link_init(&native);
        native.name = call.OptionalName(link.Name, nameof(link));
        native.action = call.OptionalName(link.Action, nameof(link));
        (native.from, native.to) = (call.Point(link.From), call.Point(link.To));
        (native.cost, native.capacity) = (link.Cost ?? native.cost, (nuint)(link.Capacity ?? 0));
        native.both_ways = C.Flag(link.BothWays);

        skulk_edit id;
        call.Check(C.skulk_world_add_link(Pointer, &native, &id));
        return new Edit(this, id);
    }

    /// <summary>
    /// Adds a whole level, with its origin at an offset. It joins the floors that it touches.
    /// </summary>
    public Edit AddPiece(Piece piece, Point at = default) {
        if (piece == null) throw new ArgumentNullException(nameof(piece));

        using var call = new Call(this);
        skulk_edit id;
        call.Check(C.skulk_world_add_piece(Pointer, piece.Pointer, call.Point(at), &id));
        GC.KeepAlive(piece);
        return new Edit(this, id);
    }

    /// <summary>The same for a level that is read now. With a name, a save holds only that.</summary>
    public Edit AddPiece(Level level, Point at = default, string? name = null) {
        using var call = new Call(this);
        int edition = (int)C.skulk_world_edition(Pointer);
        var options = new WorldOptions { Level = level, Edition = edition, ReadFile = Sources.ReadFile };
        using var piece = new Piece(options, folder, name, Up);
        return AddPiece(piece, at);
    }

    /// <summary>The edit with this id; null if there never was one.</summary>
    public Edit? GetEdit(long id) {
        using var call = new Call(this);
        skulk_edit found;
        return C.skulk_world_edit(Pointer, (ulong)id, &found) == Status.Ok ? new Edit(this, found) : null;
    }

    /// <summary>Changes a cell of the level's grid. Cells count from 0.</summary>
    public void SetCell(int x, int y, Cell cell) {
        using var call = new Call(this);
        call.Check(C.skulk_world_set_cell(Pointer, x, y, cell));
    }

    /// <summary>Reads a cell of the level's grid.</summary>
    public Cell GetCell(int x, int y) {
        using var call = new Call(this);
        Cell cell;
        call.Check(C.skulk_world_cell(Pointer, x, y, &cell));
        return cell;
    }

    /// <summary>Switches the areas and links of one name for everybody.</summary>
    /// <param name="name">Which.</param>
    /// <param name="cost">
    /// A number is their new cost, false bars them, and nil gives them the level's.
    /// </param>
    public void SetCost(string name, Value cost) {
        using var call = new Call(this);
        call.Check(C.skulk_world_set_cost(Pointer, call.Name(name, nameof(name)), call.Value(cost)));
    }
}
