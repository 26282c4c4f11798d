namespace Skulk;

/// <summary>
/// What a world is built from: a file, triangles, a grid or shapes. Shapes are laid over any of the others. A
/// file's name turns into one by itself.
/// </summary>
public sealed class Level {
    /// <summary>
    /// A Tiled, LDtk, glTF, <c>.obj</c>, <c>.map</c>, <c>.mesh</c> or baked <c>.skulk</c> file.
    /// </summary>
    public string? File { get; set; }

    /// <summary>The axis of height. By default it is Y for triangles and files of them, and else Z.</summary>
    public UpAxis? Up { get; set; }

    /// <summary>Where bodies can walk. They may overlap and touch.</summary>
    public List<Shape> Floors { get; } = [];

    /// <summary>They stop feet and eyes.</summary>
    public List<Shape> Walls { get; } = [];

    /// <summary>They stop only feet.</summary>
    public List<Shape> Pits { get; } = [];

    /// <summary>Floor that has a name and a price. Where they overlap, the last counts.</summary>
    public List<Area> Areas { get; } = [];

    /// <summary>Jumps, ladders and teleporters.</summary>
    public List<Link> Links { get; } = [];

    /// <summary>
    /// A row for each y from 0, with a letter for each cell: <c>.</c> floor, <c>#</c> wall, <c>o</c> pit.
    /// </summary>
    public List<string> Grid { get; } = [];

    /// <summary>The room that edits may fill. With it, a level needs no floor.</summary>
    public Shape? Bounds { get; set; }

    /// <summary>Geometry to find the floors in: three corners for each, anticlockwise from outside.</summary>
    public List<Vec> Triangles { get; } = [];

    /// <summary>Tiled: layers to take as walls. An empty list allows a map that has none.</summary>
    public List<string>? WallLayers { get; set; }

    /// <summary>Layers, entities, nodes or objects of the file to leave out.</summary>
    public List<string> IgnoreLayers { get; } = [];

    /// <summary>The one level or world of an LDtk project, or the scene of a glTF file, to read.</summary>
    public string? Part { get; set; }

    /// <summary>The materials of the file whose floor is an area.</summary>
    public Dictionary<string, MaterialArea> AreasByMaterial { get; } = [];

    /// <summary>
    /// Triangles: only the floor in this box is baked, so that chunks that are baked apart meet.
    /// </summary>
    public Shape? Clip { get; set; }

    /// <summary>Triangles: the size of a voxel.</summary>
    public double? CellSize { get; set; }

    /// <summary>Triangles: the headroom that a floor needs.</summary>
    public double? AgentHeight { get; set; }

    /// <summary>The tallest step.</summary>
    public double? MaxClimb { get; set; }

    /// <summary>Triangles: the steepest slope, in degrees.</summary>
    public double? MaxSlope { get; set; }

    /// <summary>Triangles: ledges up to this high get links named "drop".</summary>
    public double? MaxDrop { get; set; }

    /// <summary>Triangles: gaps up to this wide get links named "jump".</summary>
    public double? MaxJump { get; set; }

    /// <summary>
    /// Triangles: the least headroom to keep. Each body's height then decides where it fits.
    /// </summary>
    public double? LowestAgent { get; set; }

    /// <summary>The level in a file.</summary>
    public static implicit operator Level(string file) => new() { File = file };
}

/// <summary>Floor that has a name and a price, such as mud.</summary>
public sealed class Area {
    /// <summary>Its outline.</summary>
    public Shape Shape { get; set; }

    /// <summary>What costs and conditions call it.</summary>
    public string? Name { get; set; }

    /// <summary>Multiplies the distance walked in it. Infinity bars it.</summary>
    public double Cost { get; set; } = 1;
}

/// <summary>The area that a material stands for.</summary>
public sealed class MaterialArea {
    /// <summary>By default, the material's.</summary>
    public string? Name { get; set; }

    /// <inheritdoc cref="Area.Cost"/>
    public double Cost { get; set; } = 1;
}

/// <summary>A way across that is not floor: a jump, a ladder, a teleporter.</summary>
public sealed class Link {
    /// <summary>Where it starts.</summary>
    public Point From { get; set; }

    /// <summary>Where it ends.</summary>
    public Point To { get; set; }

    /// <summary>What costs and paths call it.</summary>
    public string? Name { get; set; }

    /// <summary>By default, its length. Infinity bars it.</summary>
    public double? Cost { get; set; }

    /// <summary>Whether it also leads back.</summary>
    public bool BothWays { get; set; }

    /// <summary>What the game plays to cross it. Without one, bodies walk it straight.</summary>
    public string? Action { get; set; }

    /// <summary>How many bodies may be on it at once. The rest wait beside it.</summary>
    public int? Capacity { get; set; }
}
