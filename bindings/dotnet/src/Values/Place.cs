using System.Numerics;

namespace Skulk;

/// <summary>An <see cref="Skulk.Agent"/>, or anything that makes a <see cref="Skulk.Point"/>.</summary>
public readonly struct Place {
    private Place(Agent agent, Point point) {
        Agent = agent;
        Point = point;
    }

    // Nobody, if the point is meant.
    internal Agent Agent { get; }
    internal Point Point { get; }
    internal bool IsAgent => Agent.Id != 0;

#pragma warning disable CS1591 // Operators need no comment.
    public static implicit operator Place(Agent agent) =>
        agent.Id != 0 ? new(agent, default) : throw Agent.Nobody();
    public static implicit operator Place(Point point) => new(default, point);
    public static implicit operator Place((double X, double Y) point) => new(default, point);
    public static implicit operator Place((double X, double Y, double Z) point) => new(default, point);
    public static implicit operator Place(Vec point) => new(default, point);
    public static implicit operator Place(Vector2 point) => new(default, point);
    public static implicit operator Place(Vector3 point) => new(default, point);
}
