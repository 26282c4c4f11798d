/// All of Skulk. A host reads a level (readers.h), creates a world on it (world.h), opens a folder of scripts
/// (scripts.h), and then spawns agents (agent.h) and steps.
#ifndef SKULK_SKULK_H
#define SKULK_SKULK_H

#include <skulk/agent.h>
#include <skulk/debug.h>
#include <skulk/draw.h>
#include <skulk/edits.h>
#include <skulk/engine.h>
#include <skulk/host.h>
#include <skulk/inspect.h>
#include <skulk/keeping.h>
#include <skulk/level.h>
#include <skulk/machine.h>
#include <skulk/monitor.h>
#include <skulk/obstacles.h>
#include <skulk/points.h>
#include <skulk/query.h>
#include <skulk/record.h>
#include <skulk/replay.h>
#include <skulk/senses.h>
#include <skulk/tactics.h>
#include <skulk/world.h>

// The bindings' headers, where they are installed beside the core's.
#ifdef __has_include
#if __has_include(<skulk/listen.h>)
#include <skulk/listen.h>
#endif
#if __has_include(<skulk/readers.h>)
#include <skulk/readers.h>
#endif
#if __has_include(<skulk/scene.h>)
#include <skulk/debugger.h>
#include <skulk/extend.h>
#include <skulk/scene.h>
#endif
#endif

#endif
