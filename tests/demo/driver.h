// A sandbox in a real window, on an X server of the test's own, worked by real input from xdotool.
#ifndef SKULK_TESTS_DEMO_DRIVER_H
#define SKULK_TESTS_DEMO_DRIVER_H

#include "support/test.h"

#include "app.h"

extern sandbox *app;

/// Call it first in `main`. It runs the program again under Xvfb, and returns only in that run.
void driver_enter_xvfb(char **arguments);

void driver_open(const char *scene, float scale);
int driver_close(void **state);

/// Frames of a sixtieth of a second each, whatever the clock says.
void frames(int count);
/// Gives xdotool these commands, and lets the sandbox take what they cause. No time passes in the world.
void xdotool(const char *format, ...) __attribute__((format(printf, 1, 2)));
void press(const char *key);
void click(point at);
void drag(point from, point to);

/// Where a widget, or a point of the level, is in the window.
box widget(const char *name);
point spot(double x, double y);

skulk_agent_view agent_numbered(uint64_t serial);
uint64_t hash_now(void);
/// In the last frame, as 0xRRGGBBFF.
uint32_t pixel(point at);

#endif
