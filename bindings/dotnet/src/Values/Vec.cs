using System.Numerics;
using System.Runtime.InteropServices;

namespace Skulk;

/// <summary>A position or a direction, in the level's own units and axes.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Vec(double x, double y, double z) : IEquatable<Vec> {
    /// <summary>Along the ground.</summary>
    public double X { get; } = x;

    /// <summary>Along the ground; or the height, in a level whose y is up.</summary>
    public double Y { get; } = y;

    /// <summary>The height; or along the ground, in a level whose y is up.</summary>
    public double Z { get; } = z;

    /// <summary>How long it is.</summary>
    public double Length => Math.Sqrt(Dot(this));

    /// <summary>The same direction with length 1. The zero vector stays zero.</summary>
    public Vec Normalized => Length > 0 ? this / Length : this;

    /// <summary>The straight distance to another point.</summary>
    public double Distance(Vec other) => (this - other).Length;

    /// <summary>The dot product.</summary>
    public double Dot(Vec other) => X * other.X + Y * other.Y + Z * other.Z;

    /// <summary>Turned about the up axis, from the ground's first axis toward its second.</summary>
    /// <param name="degrees">The angle.</param>
    /// <param name="up">The axis of height, as <see cref="World.Up"/> gives it.</param>
    public Vec Rotated(double degrees, UpAxis up = UpAxis.Z) {
        // Turning a huge angle into radians would round away its fraction of a turn.
        const double MostDegrees = 1e6;
        if (Math.Abs(degrees) > MostDegrees) degrees %= 360;

        // The sine and cosine are the library's, which are the same on every platform.
        (double cosine, double sine, _) = C.skulk_direction(degrees * (Math.PI / 180));
        return up == UpAxis.Y
            ? new Vec(X * cosine - Z * sine, Y, X * sine + Z * cosine)
            : new Vec(X * cosine - Y * sine, X * sine + Y * cosine, Z);
    }

    /// <summary>Allows <c>var (x, y, z) = agent.Position</c>.</summary>
    public void Deconstruct(out double x, out double y, out double z) => (x, y, z) = (X, Y, Z);

    /// <inheritdoc/>
    public bool Equals(Vec other) => X == other.X && Y == other.Y && Z == other.Z;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Vec other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(X, Y, Z);

    /// <inheritdoc/>
    public override string ToString() => FormattableString.Invariant($"({X:0.###}, {Y:0.###}, {Z:0.###})");

#pragma warning disable CS1591 // Operators need no comment.
    public static Vec operator +(Vec a, Vec b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vec operator -(Vec a, Vec b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vec operator -(Vec a) => new(-a.X, -a.Y, -a.Z);
    public static Vec operator *(Vec a, double factor) => new(a.X * factor, a.Y * factor, a.Z * factor);
    public static Vec operator *(double factor, Vec a) => a * factor;
    public static Vec operator /(Vec a, double divisor) => new(a.X / divisor, a.Y / divisor, a.Z / divisor);
    public static bool operator ==(Vec a, Vec b) => a.Equals(b);
    public static bool operator !=(Vec a, Vec b) => !a.Equals(b);
    public static implicit operator Vec((double X, double Y, double Z) a) => new(a.X, a.Y, a.Z);
    public static implicit operator Vec(Vector3 a) => new(a.X, a.Y, a.Z);
    public static explicit operator Vector3(Vec a) => new((float)a.X, (float)a.Y, (float)a.Z);
}
