-- Stands and listens for the player's steps.
return require("skulk").behaviour { senses = { foe = { tags = "Player", hears = "step" } } }
