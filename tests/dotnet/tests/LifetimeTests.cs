using System.Runtime.CompilerServices;
using static Skulk.Tests.Rig;

namespace Skulk.Tests;

internal static class LifetimeTests {
    public static void DroppedWorldsAreFreedThoughTheirFunctionsReferToThem() {
        // Each world has a thread, so the threads of the process count those that have not been freed.
        [MethodImpl(MethodImplOptions.NoInlining)]
        static List<World> MakeWorlds() => Enumerable.Range(0, 40).Select(_ => {
            WorldOptions options = Yard();
            options.Threads = 2;
            var world = new World(options);
            world.AddFunction("time", _ => world.Time);
            return world;
        }).ToList();
        static int CountThreads() => System.Diagnostics.Process.GetCurrentProcess().Threads.Count;

        [MethodImpl(MethodImplOptions.NoInlining)]
        static int CountThreadsWithWorlds() {
            List<World> worlds = MakeWorlds();
            int count = CountThreads();
            GC.KeepAlive(worlds);
            return count;
        }

        int withWorlds = CountThreadsWithWorlds();
        Collect();
        Assert(CountThreads() <= withWorlds - 35);
    }

    public static void AnAgentAloneKeepsItsWorld() {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Agent MakeAgent() {
            Running("self.answer = skulk.host.f()", _ => 42, out Agent agent);
            return agent;
        }

        Agent agent = MakeAgent();
        Collect();
        agent.World.Step(0.01);
        Equal(42, agent["answer"].AsInteger);
    }

    public static void AFinalizerOfTheGamesMayUseAndDisposeItsWorld() {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static void Drop() {
            for (int i = 0; i < 20; i++) _ = new Owner();
        }

        Drop();
        Collect();
        Equal(20, Owner.Finalized);
    }

    public static void AnotherThreadIsRefusedDuringACallAndWelcomeAfter() {
        using World world = Running("skulk.host.f()", call => {
            World busy = call.World;
            Task.Factory.StartNew(() => {
                Throws<InvalidOperationException>("Another thread", () => busy.Spawn());
                Throws<InvalidOperationException>("Another thread", busy.Dispose);
            }, TaskCreationOptions.LongRunning).Wait();
            return true;
        }, out Agent agent);

        world.Step(0.01);
        Task.Factory.StartNew(() => world.Step(0.01), TaskCreationOptions.LongRunning).Wait();
        Equal(null, agent.Fault);
        Equal(0.02, world.Time);
    }

    public static void AWorldCanBeDisposedWhileItsEventsAreRead() {
        var world = new World(Yard());
        world.Spawn().Emit("last", new Table { ["word"] = "bye" });
        string word = "";
        Throws<ObjectDisposedException>("closed", () => {
            foreach (WorldEvent happened in world.Events()) {
                if (happened.Kind != EventKind.Emit) continue;
                world.Dispose();
                word = happened.Data["word"].AsString;
            }
        });
        Equal("bye", word);
    }

    public static void ARemovedAgentIsReadDuringItsEventAndThrowsLater() {
        using var world = new World(Yard());
        Agent agent = world.Spawn((3, 4), fields: new Table { ["loot"] = 5 });
        agent.SetUserData(77);
        agent.Remove();
        for (int i = 0; i < 1000; i++) world.Spawn().Remove();
        world.Step(0.01);

        int read = 0;
        foreach (WorldEvent happened in world.Events().Where(happened => happened.Agent == agent)) {
            Equal((new Vec(3, 4, 0), 5L, 77L),
                (agent.Position, agent["loot"].AsInteger, happened.Agent.UserData));
            read++;
        }
        Equal(2, read);

        for (int step = 0; step < 100; step++) {
            for (int i = 0; i < 100; i++) world.Spawn().Remove();
            world.Step(0.01);
            _ = world.Events().Count();
        }
        Equal(Status.Gone,
            Throws<SkulkException>("agent #1 has been removed", () => _ = agent.Position).Status);
        Throws<SkulkException>("removed", () => _ = agent["loot"]);
        Throws<SkulkException>("removed", () => world.Spawn((1, 1)).Distance(agent));
    }

    public static void AgentsStayKeysAcrossALoadAndLaterOnesAreNotMistaken() {
        using var world = new World(Yard());
        var names = new Dictionary<Agent, string> { [world.Spawn()] = "saved" };
        byte[] save = world.Save();
        Agent later = world.Spawn();
        world.Load(save);

        Agent heir = world.Spawn();
        Equal("saved", names[world.GetAgent(1)!.Value]);
        Assert(heir.Id == later.Id && heir != later && !later.Exists);
    }

    public static void WhatHasNeverBeenSetSaysSo() {
        using var world = new World(Yard());
        Assert(!default(Agent).Exists);
        Throws<InvalidOperationException>("nobody", () => default(Agent).Stop());
        Throws<InvalidOperationException>("nobody", () => world.Spawn((1, 1)).SetDestination(default(Agent)));
        Throws<InvalidOperationException>("obstacle", () => default(Obstacle).Remove());
        Throws<InvalidOperationException>("edit", () => default(Edit).Remove());
        Throws<SkulkException>("points", () => world.AddObstacle(default));
        Throws<ArgumentNullException>("name", () => world.Spawn().Send(null!));
        Throws<ArgumentException>("Level", () => _ = new World(new WorldOptions()));
        Throws<SkulkException>("", () => world.Load([]));
    }

    private sealed class Owner {
        private static int finalized;
        private readonly World world = Running("skulk.host.f()", _ => 1, out _);

        // The world's own finalizer may run before this one, or after it.
        ~Owner() {
            if (!world.IsDisposed) world.Step(0.01);
            world.Dispose();
            Interlocked.Increment(ref finalized);
        }

        public static int Finalized => finalized;
    }
}
