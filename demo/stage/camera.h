// The level seen from above, with y running down the screen as it does in grids and in Tiled. Points here are
// those of swap_axes.
#ifndef SKULK_DEMO_CAMERA_H
#define SKULK_DEMO_CAMERA_H

#include "base/maths.h"
#include "cli/lens.h"
#include "paint/canvas.h"

/// What covers the top and the foot of the stage.
#define HUD_HEIGHT 46.0F
#define KEY_STRIP_HEIGHT 32.0F

enum { MOST_FLOORS = 8 };

typedef struct camera {
    skulk_up up;
    skulk_vec low, high; ///< The level's box.
    box frame;
    double x, y, zoom; ///< What lies in the middle of `frame`, and points to a unit.
    bool is_fitted;    ///< It shows the whole level, whatever the window's size.

    int floor_count, floor;       ///< What is above `floor` is hidden.
    double cuts[MOST_FLOORS + 1]; ///< Floor `i` lies between the heights `cuts[i]` and `cuts[i + 1]`.
} camera;

/// Fits the level, and finds the heights at which it has floors.
void camera_look_at_level(camera *view, lens lens);
/// Call it each frame. It catches up with the window, and with a level whose file has changed its extent.
void camera_frame(camera *view, lens lens, box frame);
void camera_pan(camera *view, float right, float down);
/// What is at `fixed` stays there.
void camera_zoom(camera *view, point fixed, double factor);
void camera_pick_floor(camera *view, int by);

/// From a point in the level's own axes.
point camera_project(const camera *view, skulk_vec at);
/// To a point from above, at the height SKULK_GROUND.
skulk_vec camera_unproject(const camera *view, point at);
/// The point of the level, in its own axes, on the highest floor that is shown under `at`.
skulk_vec camera_pick(const camera *view, lens lens, skulk_vec at);
/// Options to draw what is in the frame on one floor.
skulk_draw_options camera_options(const camera *view, int floor);

#endif
