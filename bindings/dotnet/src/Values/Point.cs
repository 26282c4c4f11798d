using System.Numerics;

namespace Skulk;

/// <summary>
/// A point that goes to Skulk. Write <c>(x, y)</c> for one on the ground, whichever axis is up and however
/// high the floor is; or <c>(x, y, z)</c>, or a <see cref="Vec"/>.
/// </summary>
public readonly struct Point {
    /// <summary>A point on the ground. Of stacked floors, that is the lowest.</summary>
    public Point(double x, double y) : this(new Vec(x, y, C.SKULK_GROUND), isFlat: true) { }

    /// <summary>A point in the level's own axes.</summary>
    public Point(double x, double y, double z) : this(new Vec(x, y, z), isFlat: false) { }

    internal Point(Vec numbers, bool isFlat) {
        Numbers = numbers;
        IsFlat = isFlat;
    }

    // A flat point has the ground's two axes first, and then its height.
    internal Vec Numbers { get; }
    internal bool IsFlat { get; }

    internal static Point FromAxes(Vec point, UpAxis up) {
        (double along, double height) = up == UpAxis.Y ? (point.Z, point.Y) : (point.Y, point.Z);
        return height > C.SKULK_GROUND / 2 ? point : new Point(point.X, along);
    }

    internal Vec InAxes(UpAxis up) =>
        IsFlat && up == UpAxis.Y ? new Vec(Numbers.X, Numbers.Z, Numbers.Y) : Numbers;

    // Gives a flat point a height.
    internal Point Lifted(double? height) =>
        IsFlat && height != null
            ? new Point(new Vec(Numbers.X, Numbers.Y, height.Value), isFlat: true)
            : this;

    /// <inheritdoc/>
    public override string ToString() =>
        IsFlat ? FormattableString.Invariant($"({Numbers.X:0.###}, {Numbers.Y:0.###})") : Numbers.ToString();

#pragma warning disable CS1591 // Operators need no comment.
    public static implicit operator Point((double X, double Y) point) => new(point.X, point.Y);
    public static implicit operator Point((double X, double Y, double Z) point) => new(point, isFlat: false);
    public static implicit operator Point(Vec point) => new(point, isFlat: false);
    public static implicit operator Point(Vector2 point) => new(point.X, point.Y);
    public static implicit operator Point(Vector3 point) => new(point, isFlat: false);
}
