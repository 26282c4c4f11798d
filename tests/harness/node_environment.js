// Gives a test under Node the environment of its process, which Emscripten otherwise hides.
Module.preRun = [() => typeof ENV === "object" && Object.assign(ENV, process.env)];
