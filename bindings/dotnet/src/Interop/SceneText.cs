using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace Skulk;

// Writes a world's options as a scene in Lua. The library then checks and builds it as it does any scene, so
// that it means the same as in every other language.
internal sealed class SceneText {
    public const string SceneFile = "skulk.world.lua";

    // A scene's text may have 16 MiB, which is too little for a large mesh.
    private const string TrianglesFile = "skulk.triangles.obj";

    private readonly StringBuilder text = new("return{");

    // Gives the scene to `sources`, as SceneFile in `folder`. `up` is for a level that names no axis.
    public static void Generate(WorldOptions options, Sources sources, string folder = "",
        UpAxis? up = null) {
        Level level = options.Level
            ?? throw new ArgumentException("The world needs a Level.", nameof(options));
        if (level.Triangles.Count > 0) sources.Generate(folder + TrianglesFile, TrianglesAsObj(level));

        var scene = new SceneText();
        scene.Add("scripts", options.Scripts);
        scene.Add("edition", options.Edition ?? 2);
        scene.Add("seed", (long?)options.Seed);
        scene.Add("watch", options.Watch);
        scene.Add("keep_tracks", options.KeepTracks);
        scene.Add("threads", options.Threads);
        scene.Add("trusted", options.Trusted);
        scene.Add("memory_limit", options.MemoryLimit);
        scene.Add("agent_budget", options.AgentBudget);
        scene.Add("step_budget", options.StepBudget);
        scene.AddTable("level", () => scene.AddLevel(level, level.Up ?? up));
        sources.Generate(folder + SceneFile, Encoding.UTF8.GetBytes(scene.text.Append('}').ToString()));
    }

    // A line of a generated scene would mean nothing to the user.
    public static string WithoutSceneFile(string message) =>
        Regex.Replace(message, @"^.*?skulk\.world\.lua:\d*:? ", "");

    private void AddLevel(Level level, UpAxis? up) {
        Add("up", up == null ? null : up == UpAxis.Y ? "y" : "z");
        Add("file", level.Triangles.Count > 0 ? TrianglesFile : level.File);
        AddList("floors", level.Floors, shape => AddShape(null, shape));
        AddList("walls", level.Walls, shape => AddShape(null, shape));
        AddList("pits", level.Pits, shape => AddShape(null, shape));
        AddList("areas", level.Areas, AddArea);
        AddList("links", level.Links, AddLink);
        AddList("grid", level.Grid, row => Add(null, row));
        AddShape("bounds", level.Bounds);

        if (level.WallLayers != null) AddTable("wall_layers", () => level.WallLayers.ForEach(AddItem));
        AddList("ignore_layers", level.IgnoreLayers, AddItem);
        AddList("areas_by_material", level.AreasByMaterial, AddMaterial);
        Add("part", level.Part);
        AddShape("clip", level.Clip);
        Add("cell_size", level.CellSize);
        Add("agent_height", level.AgentHeight);
        Add("max_climb", level.MaxClimb);
        Add("max_slope", level.MaxSlope);
        Add("max_drop", level.MaxDrop);
        Add("max_jump", level.MaxJump);
        Add("lowest_agent", level.LowestAgent);
    }

    private void AddArea(Area area) => AddTable(null, () => {
        Add("name", area.Name);
        AddShape("shape", area.Shape);
        AddCost(area.Cost);
    });

    private void AddMaterial(KeyValuePair<string, MaterialArea> material) => AddTable(material.Key, () => {
        Add("name", material.Value.Name);
        AddCost(material.Value.Cost);
    });

    private void AddLink(Link link) => AddTable(null, () => {
        Add("name", link.Name);
        AddPoint("from", link.From);
        AddPoint("to", link.To);
        AddCost(link.Cost);
        Add("both_ways", link.BothWays);
        Add("action", link.Action);
        Add("capacity", link.Capacity);
    });

    private void AddCost(double? cost) => Add("cost", cost == double.PositiveInfinity ? false : cost);

    private void AddShape(string? key, Shape? optional) {
        if (optional is not Shape shape) return;
        AddTable(key, () => {
            Add("height", shape.Height);
            for (int i = 0; i < shape.Count; i++) AddPoint(null, shape[i]);
        });
    }

    private void AddPoint(string? key, Point point) => AddTable(key, () => {
        Add(null, point.Numbers.X);
        Add(null, point.Numbers.Y);
        if (!point.IsFlat) Add(null, point.Numbers.Z);
    });

    // Lua's syntax. Without a key, each of these adds an item to a list.

    private void AddList<T>(string key, ICollection<T> items, Action<T> addItem) {
        if (items.Count == 0) return;
        AddTable(key, () => {
            foreach (T item in items) addItem(item);
        });
    }

    private void AddTable(string? key, Action addContents) {
        AddKey(key);
        text.Append('{');
        addContents();
        text.Append("},");
    }

    private void AddItem(string item) => Add(null, item);

    private void Add(string? key, object? value) {
        if (value == null) return;
        AddKey(key);
        text.Append(value switch {
            string words => Quote(words),
            bool flag => flag ? "true" : "false",
            double.NaN => "0/0",
            double number when double.IsInfinity(number) => number > 0 ? "1/0" : "-1/0",
            double number => Digits(number),
            // As a decimal, the least of all integers would be read as a float.
            long whole => "0x" + whole.ToString("x", CultureInfo.InvariantCulture),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        }).Append(',');
    }

    private void AddKey(string? key) {
        if (key != null) text.Append('[').Append(Quote(key)).Append("]=");
    }

    private static string Quote(string words) {
        static string Escape(Match letter) =>
            "\\" + ((int)letter.Value[0]).ToString("D3", CultureInfo.InvariantCulture);
        return '"' + Regex.Replace(words, @"[\x00-\x1f""\\]", Escape) + '"';
    }

    // Seventeen digits read back as exactly the same number.
    private static string Digits(double number) => number.ToString("G17", CultureInfo.InvariantCulture);

    private static byte[] TrianglesAsObj(Level level) {
        if (level.File != null) throw new ArgumentException("A level has a File or Triangles, and not both.");
        if (level.Triangles.Count % 3 != 0)
            throw new ArgumentException(
                $"Triangles has {level.Triangles.Count} points; expected three for each.");

        using var obj = new MemoryStream();
        using var writer = new StreamWriter(obj);
        for (int i = 0; i < level.Triangles.Count; i++) {
            Vec corner = level.Triangles[i];
            writer.Write($"v {Digits(corner.X)} {Digits(corner.Y)} {Digits(corner.Z)}\n");
            if (i % 3 == 2) writer.Write("f -3 -2 -1\n");
        }
        writer.Flush();
        return obj.ToArray();
    }
}
