using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Skulk.Tests;

// The runner that tests/bindings/check.lua describes. It finds each call by reflection, under its Lua name in
// C#'s spelling. Only what C# does in a way of its own is listed here.
internal sealed class CaseRunner {
    private readonly Dictionary<string, object?> objects;
    private readonly CaseArguments arguments;

    private CaseRunner() {
        objects = new() {
            ["nan"] = double.NaN,
            ["echo"] = new HostFunction(Echo),
            ["fail"] = new HostFunction(_ => throw new InvalidOperationException("no dice")),
            ["step_world"] = Doing(world => world.Step(0)),
            ["close_world"] = Doing(world => world.Dispose()),
        };
        objects["give_hall"] = new Func<string, Piece?>(_ => (Piece?)objects["hall"]);
        arguments = new CaseArguments(objects);
    }

    public static void Run(string file) {
        foreach (JsonNode? played in JsonNode.Parse(File.ReadAllText(file))!.AsArray()) {
            var runner = new CaseRunner();
            foreach (JsonNode? step in played!["steps"]!.AsArray())
                Console.WriteLine(JsonSerializer.Serialize(runner.Play(step!)));
        }
    }

    private static Value Echo(HostCall call) {
        for (int i = 1; i < call.Count; i++) call.AlsoReturn(call[i]);
        return call[0];
    }

    private static HostFunction Doing(Action<World> action) => call => {
        action(call.World);
        return Value.Nil;
    };

    private object Play(JsonNode step) {
        try {
            object? result = null;
            for (int i = 0; i < (int)step["times"]!; i++) result = Perform(step);
            if (step["as"] is JsonNode name) objects[(string)name!] = result;
            return new { ok = true, gives = (bool)step["shows"]! ? CaseResults.Encode(result) : null };
        } catch (Exception exception) {
            // A step that the runner cannot even make must not pass for one that Skulk has refused.
            Exception cause = exception is TargetInvocationException ? exception.InnerException! : exception;
            if (cause is MissingMethodException or InvalidCastException) throw;
            return new { ok = false, fails = cause.Message };
        }
    }

    private object? Perform(JsonNode step) {
        JsonNode?[] with = step["with"] is JsonArray list ? [.. list] : [];
        string on = (string)step["on"]!;
        if (on is "skulk" or "files") return CallModule((string)step["call"]!, with);

        object target = objects[on]!;
        if (step["call"] is JsonNode method) return Call(target, (string)method!, with);
        if (step["get"] is JsonNode field) return Get(target, (string)field!);
        return Call(target, "set", [step["set"], with[0]]);
    }

    private static object? Get(object target, string name) {
        PropertyInfo? property = target.GetType().GetProperty(CaseArguments.Pascal(name));
        return property != null ? property.GetValue(target) : ((Agent)target)[name];
    }

    private object? CallModule(string name, JsonNode?[] with) => name switch {
        "world" => NewWorld(with[0]!.AsObject()),
        "scene" => World.FromScene((string)with[0]!, arguments.As<SceneOptions>(with.ElementAtOrDefault(1))),
        "box" or "circle" => arguments.Invoke(null, Methods(typeof(Shape), name), with),
        "vec" => arguments.Invoke(null, typeof(Vec).GetConstructors(), with),
        "handle" => arguments.Invoke(null, typeof(Handle).GetConstructors(), with),
        "piece" => arguments.Invoke(null, typeof(Piece).GetConstructors(), with),
        _ => arguments.Invoke(null, Methods(typeof(File), "write_all_text"), with),
    };

    private object? Call(object target, string name, JsonNode?[] with) {
        switch (target, name) {
            case (World world, "spawn"):
                return Spawn(world, with[0]!.AsObject());
            case (World world, "close"):
                world.Dispose();
                return null;
            case (World, "user_data"):
                return arguments.As<Agent>(with[0]).UserData;
            case (World, "set_user_data"):
                return Call(arguments.As<Agent>(with[0]), name, with[1..]);
            case (World world, "load" or "relay" or "positions" or "set_positions" or "desired_velocities"):
                return CallWithSpans(world, name, with);
            case (World world, "random_point") when with[0] is JsonObject options:
                return world.RandomPoint(arguments.As<Place?>(options["around"]), (double?)options["within"],
                    (double?)options["beyond"] ?? 0,
                    hiddenFrom: arguments.As<Place[]>(options["hidden_from"]),
                    seenFrom: arguments.As<Place[]>(options["seen_from"]));
            default:
                // A method that returns nothing has done its work unless it throws, where Lua gives true.
                return arguments.Invoke(target, Methods(target.GetType(), name), with, ifVoid: true);
        }
    }

    // Reflection cannot pass a span.
    private object? CallWithSpans(World world, string name, JsonNode?[] with) {
        byte[] Bytes() => arguments.As<byte[]>(with[0]);
        Vec[] Vecs(int i) =>
            [.. arguments.As<double[]>(with[i]).Chunk(3).Select(xyz => new Vec(xyz[0], xyz[1], xyz[2]))];

        switch (name) {
            case "load":
                world.Load(Bytes());
                return true;
            case "relay":
                return world.Relay(Bytes()).Reply;
            case "set_positions":
                world.SetPositions(arguments.As<Agent[]>(with[0]), Vecs(1), Vecs(2), Vecs(3));
                return null;
            case "desired_velocities":
                var velocities = new Vec[with[0]!.AsArray().Count];
                world.DesiredVelocities(arguments.As<Agent[]>(with[0]), velocities);
                return velocities.SelectMany(velocity => new[] { velocity.X, velocity.Y, velocity.Z });
            default:
                var (positions, agents) = (new Vec[100], new Agent[100]);
                int count = world.Positions(positions, agents, (string?)with.FirstOrDefault());
                return agents[..count].Zip(positions, (agent, at) => new[] { agent.Id, at.X, at.Y, at.Z })
                    .SelectMany(row => row);
        }
    }

    private World NewWorld(JsonObject description) {
        var world = new World(arguments.As<WorldOptions>(Without(description, "agents")));
        foreach (JsonNode? agent in description["agents"]?.AsArray() ?? []) Spawn(world, agent!.AsObject());
        return world;
    }

    private Agent Spawn(World world, JsonObject spawn) => world.Spawn(arguments.As<Point?>(spawn["at"]),
        (string?)spawn["behaviour"], (string?)spawn["tag"],
        arguments.As<Table>(Without(spawn, "at", "behaviour", "tag")));

    private static JsonObject Without(JsonObject source, params string[] keys) {
        JsonObject copy = source.DeepClone().AsObject();
        foreach (string key in keys) copy.Remove(key);
        return copy;
    }

    // A method that is named as its result's type has "Get" before that.
    private static MethodBase[] Methods(Type type, string name) => [.. type.GetMethods().Where(
        method => method.Name == CaseArguments.Pascal(name)
            || method.Name == "Get" + CaseArguments.Pascal(name))];
}
