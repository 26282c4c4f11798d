using static Skulk.Tests.Rig;

namespace Skulk.Tests;

internal static class ValueTests {
    public static void ALentTableCanBeCopiedInTimeAndSaysSoAfterwards() {
        Value argument = default;
        using World world = Running("self:emit('e', { deep = { self.world.time } }); skulk.host.f { 1 }",
            call => argument = call[0], out _);
        world.Step(0.01);
        Value lent = world.Events().Single(happened => happened.Kind == EventKind.Emit).Data;
        Table kept = lent.AsTable;
        double time = lent["deep"][1].AsNumber;

        world.Step(0.01);
        Assert(world.Events().Single().Data["deep"][1].AsNumber > time);
        Equal(time, kept["deep"][1].AsNumber);
        Throws<InvalidOperationException>("AsTable", () => _ = lent["deep"]);
        Throws<InvalidOperationException>("AsTable", () => _ = argument.Count);
    }

    public static void ATableReachesSkulkInTheOrderOfOneThatAScriptHasMade() {
        const string Keys =
            "[2] = 1, [1.5] = 1, [-1] = 1, ['🧟'] = 1, ['ｚ'] = 1, a = 1, B = 1, ab = 1, [true] = 1, [false] = 1";
        using World world = Running($"self:emit('e', {{ {Keys}, [self] = 1, [self.position] = 1 }})",
            _ => 0, out Agent agent);
        world.Step(0.01);
        Table table = world.Events().Single(happened => happened.Kind == EventKind.Emit).Data.AsTable;
        Equal("-1 1.5 2 B a ab ｚ 🧟 false true agent #1 (1, 1, 0)",
            string.Join(" ", table.Select(entry => entry.Key)));

        // However it has been filled, it hashes alike.
        agent["table"] = table;
        ulong hash = world.Hash();
        var reversed = new Table();
        foreach ((Value key, Value value) in table.Reverse()) reversed[key] = value;
        agent["table"] = reversed;
        Equal(hash, world.Hash());
    }

    public static void NumbersKeepTheirKindAndAllTheirBits() {
        using World world = Running("self.kinds = math.type(self.whole) .. ' ' .. math.type(self.real)",
            _ => 0, out Agent agent);
        agent["whole"] = long.MaxValue;
        agent["real"] = 2.0;
        world.Step(0.01);
        Equal("integer float", agent["kinds"].AsString);
        Equal(long.MaxValue, agent["whole"].AsInteger);
        Assert(agent["real"] == 2 && agent["real"].AsInteger == 2 && new Table { "a", "b" }[2.0] == "b");
    }

    public static void AVecTurnsAsAScriptsDoesWhicheverAxisIsUp() {
        foreach (UpAxis up in Enum.GetValues<UpAxis>()) {
            using var world = new World(new WorldOptions {
                Level = new Level { Up = up, Floors = { Shape.Box(0, 0, 9, 9, 1.5) } },
                Sources = {
                    ["turner"] = """
                        local function run(self) self.turned = self.position:rotated(33) end
                        return require "skulk".behaviour { run = run }
                        """,
                },
            });
            Agent agent = world.Spawn((3, 4), "turner");
            world.Step(0.01);
            Equal(agent["turned"].AsVec, agent.Position.Rotated(33, up));
        }
    }

    public static void AnAgentFacesOnlyABodyOfItsOwnWorld() {
        using World world = new(Yard()), elsewhere = new(Yard());
        Agent agent = world.Spawn((1, 1));
        Throws<ArgumentException>("another world", () => agent.Face(elsewhere.Spawn((1, 5))));
        Throws<ArgumentException>("no body", () => agent.Face(world.Spawn()));

        agent.Face(world.Spawn((1, 5)));
        world.Step(1);
        Assert(agent.Facing.Distance((0, 1, 0)) < 1e-9);
    }

    public static void AListGrowsAtItsEndWhateverElseTheTableHolds() {
        var table = new Table { ["name"] = "x" };
        table.Add("a");
        table.Add("b");
        table[2] = Value.Nil;
        table.Add("c");
        Equal("{1 = a, 2 = c, name = x}", table.ToString());
    }

    public static void AValueThatCannotBeUsedIsRefused() {
        using var world = new World(Yard());
        Agent agent = world.Spawn();
        var loop = new Table();
        loop["self"] = loop;
        Throws<ArgumentException>("holds itself", () => agent["loop"] = loop);
        Throws<ArgumentException>("key", () => loop[double.NaN] = 1);
        Throws<SkulkException>("NaN", () => agent["odd"] = double.NaN);
        Throws<SkulkException>("", () => world.Spawn(fields: new Table { 1, 2 }));
        Throws<InvalidCastException>("nil", () => _ = agent["health"].AsNumber);
        Throws<InvalidCastException>("1.5", () => _ = ((Value)1.5).AsInteger);
    }

    public static void ManyAndLongTextsComeBackWhole() {
        using var world = new World(Yard());
        Agent agent = world.Spawn();
        for (int i = 0; i < 10000; i++) {
            string text = new string('é', i % 1000 == 0 ? 20 * i : i % 7) + i;
            agent["text"] = new Table { text, i.ToString() };
            Assert(agent["text"][1] == text && agent["text"][2] == i.ToString());
        }
    }
}
