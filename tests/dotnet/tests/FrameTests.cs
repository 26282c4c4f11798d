using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using static Skulk.Tests.Rig;

namespace Skulk.Tests;

internal static class FrameTests {
    public static void ASteadyFrameAllocatesNothing() {
        var answer = new Table { ["loot"] = new Table { 1, 2 } };
        long calls = 0;
        WorldOptions options = Yard();
        options.Watch = true;
        options.Host["f"] = call => {
            calls += call[0]["count"].AsInteger;
            call.AlsoReturn(call[1].AsString);
            return answer;
        };
        options.Sources["talker"] = """
            local skulk = require "skulk"
            return skulk.behaviour { start = "A", states = {
              A = function(self) self:emit("é", { skulk.host.f({ count = 1 }, "wörd") }); return "B" end,
              B = function(self) self:act("wave", { at = self.position }); return "A" end } }
            """;

        using var world = new World(options);
        Agent hero = world.Spawn((20, 20), tag: "Player", fields: new Table { ["driven"] = true });
        Agent walker = world.Spawn((2, 2), "talker");
        for (int i = 0; i < 30; i++) world.Spawn((16 + i % 8, 16 + i / 8), "zombie");
        Obstacle cart = world.AddObstacle(Shape.Box(30, 30, 32, 32));

        var (agents, positions, floats) = (new Agent[64], new Vec[64], new Vector3[64]);
        var (hit, path) = (new Table(), new NavPath());
        string[] tags = ["Enemy", "Player"];
        double bites = 0, seen = 0;

        void Frame(int frame) {
            world.SetPositions([hero], [new Vec(20, 20, 0)]);
            cart.Move(Shape.Box(30 + frame % 2, 30, 32, 32));
            hit.Clear();
            hit["damage"] = 0;
            hit["by"] = hero;
            world.Noise("step", hero.Position, 5, hero, hit);
            world.Step(1 / 60.0);

            foreach (WorldEvent happened in world.Events()) {
                if (happened.Kind == EventKind.Action) world.Finish(happened.Action, happened.Data["at"]);
                if (happened.Kind == EventKind.Message) bites += happened.Data["damage"].AsNumber;
                if (happened.Kind == EventKind.Message) happened.Sender!.Value.Send("hit", hit);
            }

            int count = world.Positions(positions, agents) + world.Positions(floats);
            world.DesiredVelocities(agents.AsSpan(0, count / 2), positions);
            foreach (Agent near in agents.AsSpan(0, world.Within((20, 20), 9, agents, tags)))
                seen += (near.State?.Length ?? 0) + near["speed"].AsNumber
                    + near.Distance(hero) + near.Remaining;
            walker["mood"] = "cross";
            walker.SetDestination((2 + frame % 2, 30));
            seen += world.Path((1, 1), (35, 35), 0.5, into: path).Points[0].X;
        }

        for (int frame = 0; frame < 600; frame++) Frame(frame);
        (calls, bites) = (0, 0);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 600; frame++) Frame(frame);
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Assert(calls > 100 && bites > 100 && seen > 0);
    }

    public static void SpansGetWhatFitsAndTheCountOfAll() {
        using var world = new World(Yard());
        Agent[] spawned = Enumerable.Range(1, 5).Select(i => world.Spawn((2 * i, 3))).ToArray();

        var (positions, agents) = (new Vec[3], new Agent[4]);
        Equal(5, world.Positions(positions, agents));
        Assert(agents[..3].SequenceEqual(spawned[..3]) && agents[3] == default);
        Assert(positions.SequenceEqual(spawned[..3].Select(agent => agent.Position)));
        Equal(5, world.Positions(Span<Vec>.Empty));
        Equal(5, world.Find(agents));

        Throws<ArgumentException>("expected 3", () => world.Positions(positions, new Agent[2]));
        Throws<ArgumentException>("expected 5", () => world.SetPositions(spawned, positions));
        Throws<ArgumentException>("expected 5", () => world.DesiredVelocities(spawned, positions));
    }

    // This is what IL2CPP asks of a delegate that goes to native code.
    public static void EachCallbackIsAStaticMethodThatIsMarkedForCompilingAheadOfTime() {
        const BindingFlags Any =
            BindingFlags.NonPublic | BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance;
        FieldInfo[] callbacks = typeof(World).Assembly.GetTypes().SelectMany(type => type.GetFields(Any))
            .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute))).ToArray();
        Assert(callbacks.Length >= 7);

        foreach (FieldInfo field in callbacks) {
            MethodInfo method = ((Delegate)field.GetValue(null)!).Method;
            CustomAttributeData mark = method.CustomAttributes.Single(
                attribute => attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            Assert(method.IsStatic);
            Equal(field.FieldType, mark.ConstructorArguments[0].Value);
        }
    }

    public static void HostFunctionsNestAndKeepTheirException() {
        Agent agent = default;
        using World world = Running("self.first, self.second = skulk.host.f({ depth = 1 })", call => {
            Equal(agent, call.Agent);
            call.AlsoReturn("outer");
            call.World.Spawn(behaviour: "inner");
            Collect();
            return call[0]["depth"];
        }, out agent);
        world.AddFunction("g", call => {
            call.AlsoReturn(call[0]);
            throw new TimeoutException("tôo late");
        });
        world.SetSource("inner",
            "local skulk = require 'skulk'; pcall(skulk.host.g, {}); return skulk.behaviour {}");

        world.Step(0.01);
        Assert(agent["first"] == 1 && agent["second"] == "outer");
        Assert(world.LastHostException is TimeoutException { Message: "tôo late", StackTrace: not null });
    }

    public static void DrawingGivesTheLevelAndPassesOnAnException() {
        using var world = new World(Yard());
        double area = 0, walls = 0;
        world.Draw(Part.Floor | Part.Wall, (from, to, _) => walls += from.Distance(to),
            (a, b, c, _) => area += Math.Abs((b.X - a.X) * (c.Y - a.Y) - (c.X - a.X) * (b.Y - a.Y)) / 2);
        Equal((1600.0, 160.0), (Math.Round(area), Math.Round(walls)));
        Throws<TimeoutException>("no ink",
            () => world.Draw(Part.Wall, (_, _, _) => throw new TimeoutException("no ink")));
    }
}
