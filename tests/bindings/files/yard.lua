return { edition = 2, level = "yard.map", agents = { { at = { 0.5, 0.5 }, behaviour = "zombie" } } }
