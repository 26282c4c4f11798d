// What each input does to a session's world. This is private to the folder: others call session_input.
#ifndef SKULK_SESSION_INPUTS_H
#define SKULK_SESSION_INPUTS_H

#include "session/session.h"

/// Carries out an input, and does not record it. One that fails changes nothing.
skulk_status input_apply(session *session, const input *input, skulk_error *error);

#endif
