using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Skulk;

// Carries the shapes of one World.Draw to the game's delegates.
internal sealed unsafe class Painter(
    World world, Action<Vec, Vec, Mark>? line, Action<Vec, Vec, Vec, Mark>? triangle) {
    private static readonly skulk_draw_options_line LineCallback = OnLine;
    private static readonly skulk_draw_options_triangle TriangleCallback = OnTriangle;

    // The first exception ends the painting, and is thrown again once the library has returned.
    private ExceptionDispatchInfo? failure;

    public Status Paint(Part parts) {
        using var user = new UserPointer(this);
        skulk_draw_options options;
        C.skulk_draw_options_init(&options);
        options.parts = (uint)parts;
        options.user = user.Address;
        if (line != null) options.line = Marshal.GetFunctionPointerForDelegate(LineCallback);
        if (triangle != null) options.triangle = Marshal.GetFunctionPointerForDelegate(TriangleCallback);

        Status status = C.skulk_world_draw(world.Pointer, &options);
        failure?.Throw();
        return status;
    }

    [MonoPInvokeCallback(typeof(skulk_draw_options_line))]
    private static void OnLine(void* user, Vec* ends, skulk_mark* mark) =>
        UserPointer.TargetOf<Painter>(user).Pass(new(ends, 2), mark);

    [MonoPInvokeCallback(typeof(skulk_draw_options_triangle))]
    private static void OnTriangle(void* user, Vec* corners, skulk_mark* mark) =>
        UserPointer.TargetOf<Painter>(user).Pass(new(corners, 3), mark);

    private void Pass(ReadOnlySpan<Vec> points, skulk_mark* mark) {
        if (failure != null) return;
        try {
            if (points.Length == 2)
                line!(points[0], points[1], new Mark(world, mark));
            else
                triangle!(points[0], points[1], points[2], new Mark(world, mark));
        } catch (Exception exception) {
            failure = ExceptionDispatchInfo.Capture(exception);
        }
    }
}
