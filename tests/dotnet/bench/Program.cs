// Plays what crowd.c does and prints the same, and then the bytes that the frames have allocated.
using System.Diagnostics;
using Skulk;

const int Agents = 5000, WarmUp = 60, Frames = 300;

using var world = new World(
    new WorldOptions { Level = new Level { Floors = { Shape.Box(0, 0, 300, 300) } } });
for (int i = 0; i < Agents; i++) world.Spawn(world.RandomPoint(0.5)).SetDestination(world.RandomPoint(0.5));

var (agents, positions, times) = (new Agent[Agents], new Vec[Agents], new double[Frames]);
double sum = 0;
long allocatedBefore = 0;
for (int frame = -WarmUp; frame < Frames; frame++) {
    if (frame == 0) allocatedBefore = GC.GetAllocatedBytesForCurrentThread();
    long start = Stopwatch.GetTimestamp();
    world.Step(1.0 / 60);
    foreach (WorldEvent happened in world.Events()) sum += happened.Time;
    int count = world.Positions(positions, agents);
    for (int i = 0; i < count; i++) sum += positions[i].X + agents[i].Id;
    if (frame >= 0) times[frame] = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
}
long allocated = GC.GetAllocatedBytesForCurrentThread() - allocatedBefore;

Array.Sort(times);
Console.WriteLine(
    FormattableString.Invariant($"{times[Frames / 2]} {world.Hash():x16} {sum:F0} {allocated}"));
