using System.Globalization;
using System.Text;
using static Skulk.Tests.Rig;

namespace Skulk.Tests;

internal static class LevelTests {
    public static void AGameCanReadTheFilesItselfAndTheyAreWatched() {
        var files = new Dictionary<string, string> {
            ["res://yard.map"] = "type octile\nheight 1\nwidth 3\nmap\n...\n",
            ["res://ai/dummy.lua"] = "return require('skulk').behaviour { params = { mood = 1 } }",
        };
        using var world = new World(new WorldOptions {
            Level = "res://yard.map", Scripts = "res://ai", Watch = true,
            ReadFile = path =>
                files.TryGetValue(path, out string? text) ? Encoding.UTF8.GetBytes(text) : null,
        });
        Agent dummy = world.Spawn(behaviour: "dummy");

        files["res://yard.map"] = "type octile\nheight 1\nwidth 5\nmap\n.....\n";
        files["res://ai/dummy.lua"] = files["res://ai/dummy.lua"].Replace('1', '2');
        for (int step = 0; step < 40; step++) world.Step(0.05);
        Equal((2L, 5.0), (dummy["mood"].AsInteger, world.Bounds().High.X));
    }

    public static void AnExceptionInReadingAFileIsTheCauseOfTheFailure() {
        var options = new WorldOptions { Level = "cave.tmx", ReadFile = _ => throw new TimeoutException() };
        SkulkException failure = Throws<SkulkException>("cave.tmx", () => _ = new World(options));
        Assert(failure.InnerException is TimeoutException);
    }

    public static void ASceneGetsTheGamesFunctionsBeforeItsAgentsLoad() {
        const string Dummy = "local s = require 'skulk'; return s.behaviour { params = s.host.mood() }";
        var options = new SceneOptions {
            Host = { ["mood"] = _ => new Table { ["mood"] = 3 } },
            Sources = { ["dummy"] = Dummy },
            ReadFile = _ =>
                "return { level = { grid = { '..' } }, agents = { { behaviour = 'dummy' } } }"u8.ToArray(),
        };
        using World world = World.FromScene("scene.lua", options);
        Equal(3, world.Find()[0]["mood"].AsInteger);
    }

    public static void TrianglesAreBakedInACultureWithADecimalComma() {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = culture;

        Vec[] corners = [(-0.5, 2.5, -0.5), (-0.5, 2.5, 10.5), (10.5, 2.5, 10.5), (10.5, 2.5, -0.5)];
        var level = new Level { CellSize = 0.25, Walls = { Shape.Box(4.5, -1, 5.5, 11) } };
        level.Triangles.AddRange(new[] { 0, 1, 2, 0, 2, 3 }.Select(index => corners[index]));
        using var world = new World(new WorldOptions { Level = level, Seed = ulong.MaxValue });
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;

        Equal(UpAxis.Y, world.Up);
        Assert(world.Snap((2, 3)).Distance((2, 2.5, 3)) < 0.25);
        Assert(!world.Path((2, 3), (8, 3)).Complete);
    }

    public static void APieceOutlastsItsDisposalInTheWorldsThatHaveIt() {
        using var world = new World(Yard());
        var piece = new Piece(new Level { Floors = { Shape.Box(0, 0, 10, 10) } });
        Edit annex = world.AddPiece(piece, (40, 0));
        piece.Dispose();
        piece.Dispose();

        annex.Move((40, 20));
        Assert(annex.Kind == EditKind.Piece && world.Path((1, 1), (45, 25)).Complete);
        Throws<ObjectDisposedException>("Piece", () => world.AddPiece(piece));
    }
}
