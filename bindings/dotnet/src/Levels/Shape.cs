namespace Skulk;

/// <summary>An outline, wound either way. Boxes and circles allocate nothing.</summary>
public readonly struct Shape {
    private const int BoxCorners = 4, CircleCorners = 32;

    private readonly Point[]? points;

    // A box's opposite corners; or a circle's centre, and how far its corners are from that.
    private readonly double x1, y1, x2, y2;

    /// <summary>A polygon. It uses the array, and does not copy it.</summary>
    public Shape(params Point[] points) {
        this.points = points ?? throw new ArgumentNullException(nameof(points));
        Count = points.Length;
    }

    private Shape(Point[]? points, int count, double x1, double y1, double x2, double y2, double? height) {
        (this.points, this.x1, this.y1, this.x2, this.y2) = (points, x1, y1, x2, y2);
        Count = count;
        Height = height;
    }

    /// <summary>How many corners it has.</summary>
    public int Count { get; }

    /// <summary>That of its corners that have two numbers. Without one, they are on the ground.</summary>
    public double? Height { get; }

    internal Point this[int index] => Corner(index).Lifted(Height);

    /// <summary>The box between two opposite corners on the ground.</summary>
    public static Shape Box(double x1, double y1, double x2, double y2, double? height = null) =>
        new(null, BoxCorners, x1, y1, x2, y2, height);

    /// <summary>Thirty-two sides that touch the circle from outside.</summary>
    public static Shape Circle(double x, double y, double radius, double? height = null) {
        if (!(radius >= 0))
            throw new ArgumentOutOfRangeException(nameof(radius), radius, "Expected 0 or more.");

        // The sines and cosines are the library's, which are the same on every platform.
        double cornerDistance = radius / C.skulk_direction(Math.PI / CircleCorners).X;
        return new(null, CircleCorners, x, y, cornerDistance, 0, height);
    }

    /// <summary>The same outline, with another <see cref="Height"/>.</summary>
    public Shape AtHeight(double height) => new(points, Count, x1, y1, x2, y2, height);

    private Point Corner(int index) {
        if (points != null) return points[index];
        if (Count == BoxCorners) return (index is 1 or 2 ? x2 : x1, index < 2 ? y1 : y2);

        Vec offset = C.skulk_direction((2 * index + 1) * Math.PI / CircleCorners) * x2;
        return (x1 + offset.X, y1 + offset.Y);
    }
}
