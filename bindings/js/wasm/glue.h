// Marks the functions that cross between the WebAssembly module and the package's JavaScript.
#ifndef SKULK_JS_GLUE_H
#define SKULK_JS_GLUE_H

#include <skulk/skulk.h>

#ifdef __wasm__
#define FROM_JAVASCRIPT(name) __attribute__((import_module("skulk"), import_name(#name)))
#define TO_JAVASCRIPT(name) __attribute__((export_name(#name)))
#else
// The checks compile these files for the machine that they run on.
#define FROM_JAVASCRIPT(name)
#define TO_JAVASCRIPT(name)
#endif

#endif
