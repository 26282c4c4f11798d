// How each kind of order moves a body, and when it is over.
#ifndef SKULK_CROWD_MOVES_H
#define SKULK_CROWD_MOVES_H

#include "crowd/steering.h"

/// Keeps the route up with a goal that moves, and the body on its route.
void moves_review(steering *steering);

/// How the body would like to move, for its order. Reports the order if it is over.
preference moves_prefer(steering *steering);

#endif
