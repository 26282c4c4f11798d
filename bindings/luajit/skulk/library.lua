-- Skulk's library, with all that its headers declare.
require "skulk.declarations"

local open_library = require "skulk.loader"
return open_library()
