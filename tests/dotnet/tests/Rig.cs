using System.Runtime.CompilerServices;

namespace Skulk.Tests;

// Assertions, and small worlds.
internal static class Rig {
    public static void Assert(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "") {
        if (!holds) throw new InvalidOperationException($"not so: {claim}");
    }

    public static void Equal<T>(T wanted, T found) => Assert(Equals(wanted, found), $"{found} is {wanted}");

    public static T Throws<T>(string words, Action action) where T : Exception {
        try {
            action();
        } catch (T exception) {
            Assert(exception.Message.Contains(words), $"\"{exception.Message}\" mentions {words}");
            return exception;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static WorldOptions Yard() =>
        new() { Level = new Level { Floors = { Shape.Box(0, 0, 40, 40) } }, Scripts = "scripts" };

    // A world with one agent, which runs the statements once in each step.
    public static World Running(string statements, HostFunction function, out Agent agent) {
        WorldOptions options = Yard();
        options.Host["f"] = function;
        options.Sources["runner"] = $$"""
            local skulk = require "skulk"
            return skulk.behaviour { run = function(self) while true do {{statements}}; skulk.wait() end end }
            """;
        var world = new World(options);
        agent = world.Spawn((1, 1), "runner");
        return world;
    }

    public static void Collect() {
        for (int round = 0; round < 3; round++) {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
