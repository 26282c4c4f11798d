// How each kind of order moves a body that is on its way, and when the order is over.
#ifndef SKULK_CROWD_TRAVEL_H
#define SKULK_CROWD_TRAVEL_H

#include "crowd/steering.h"

/// Keeps the route up with a goal that moves, and the body on its route.
void travel_review(steering *steering);

/// How the body would like to move, for its order. Reports the order if it is over.
preference travel_prefer(steering *steering);

#endif
