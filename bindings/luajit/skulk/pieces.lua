-- Pieces: levels that have been made ready to be added to worlds.
local ffi = require "ffi"
local C = require "skulk.library"
local callbacks = require "skulk.callbacks"
local serialise = require "skulk.serialise"

-- The library calls back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

-- A piece's table goes to the library as the text of a scene by this name.
local GENERATED_SCENE = "skulk.piece.lua"
local GENERATED_SCENE_IN_MESSAGE = "^.-skulk%.piece%.lua:%d*:? "

-- A piece that is for no world in particular is read as this edition reads a level.
local EDITION_OF_PIECES = 2

---@type fun(type: string, ...): any
local new = ffi.new

---@class skulk.Piece
---@field pointer any skulk_piece
local Piece = { __tostring = function() return "piece" end }

local pieces = {}

---@param value any
---@return boolean
function pieces.is(value) return getmetatable(value) == Piece end

--- A copy of a level's table, in which `up` is the world's unless it is given.
---@param level any
---@param context skulk.Context?
---@return table
local function table_of(level, context)
  if type(level) == "string" then level = { file = level } end
  if type(level) ~= "table" then
    local expected = "a file's name, a table with floors, or a skulk.piece"
    error(("the piece is a %s; expected %s"):format(type(level), expected), 0)
  end

  local copy = { up = context and (context.y_up and "y" or "z") }
  for key, value in pairs(level) do
    copy[key] = value
  end
  return copy
end

--- Makes a piece of a level, unless that is one already.
---@param level any
---@param name string?
---@param context skulk.Context? The world that it is for.
---@return skulk.Piece
function pieces.of(level, name, context)
  if pieces.is(level) then return level end

  -- The generated scene lies beside the world's own, so that the names of files are relative to that.
  local path = (context and context.folder or "") .. GENERATED_SCENE
  local edition = context and context.edition or EDITION_OF_PIECES
  local scene = { level = table_of(level, context), edition = edition }
  local source = { path = path, text = "return " .. serialise(scene) }
  local options = new "skulk_scene_options"
  options.size, options.files = ffi.sizeof(options), { callbacks.read_file, callbacks.register(source) }

  local piece, failure = new "skulk_piece *[1]", new "skulk_error"
  local status = C.skulk_piece_read(source.path, options, name, piece, failure)
  source.text = nil -- Until here, this frame has kept the source from the collector.
  if status ~= C.SKULK_OK then
    error((ffi.string(failure.message):gsub(GENERATED_SCENE_IN_MESSAGE, "")), 0)
  end
  return setmetatable({ pointer = ffi.gc(piece[0], C.skulk_piece_destroy) }, Piece)
end

--- Lets go of a piece now, without waiting for the collector.
---@param piece skulk.Piece
function pieces.free(piece)
  C.skulk_piece_destroy(ffi.gc(piece.pointer, nil --[[@as any]]))
  piece.pointer = nil
end

--- Gives a world the function that finds a piece again when a save names it.
---@param context skulk.Context
---@param find fun(name: string): any
function pieces.set_source(context, find)
  -- The source keeps the last piece from the collector.
  local source = {}
  function source.find(name)
    local level = find(name)
    source.last = level and pieces.of(level, name, context)
    return source.last and source.last.pointer
  end

  table.insert(context.callback_data, source)
  local user = callbacks.register(source)
  context:check(C.skulk_world_set_piece_source(context.pointer, callbacks.find_piece, user))
end

return pieces
