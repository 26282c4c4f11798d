-- The methods of worlds that edit the level, and those of edits' handles.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local identities = require "skulk.identities"
local pieces = require "skulk.pieces"
local shapes = require "skulk.shapes"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local CELL_NAMES =
  { [C.SKULK_CELL_WALL] = "wall", [C.SKULK_CELL_FLOOR] = "floor", [C.SKULK_CELL_PIT] = "pit" }
local CELL_OF_NAME = { wall = C.SKULK_CELL_WALL, floor = C.SKULK_CELL_FLOOR, pit = C.SKULK_CELL_PIT }
local MOST_CELL_COORDINATE = 2 ^ 31 - 1

---@type fun(type: string, ...): any
local new = ffi.new

-- Handles

---@class skulk.Edit
---@field id integer
local Edit = {}
Edit.__index = Edit

--- Checks the `self` of a method, and that its world is open.
---@param handle any
---@return skulk.Context, any skulk_world, any skulk_edit
local function unwrap(handle) return identities.unwrap(handle, Edit, "an edit") end

--- Takes a piece's offset, a link's two ends, or any other edit's shape. False if it is gone.
---@param first table
---@param second table?
---@return boolean
function Edit:move(first, second)
  local context, world, id = unwrap(self)
  local kind = new "int[1]"
  if not context:check_unless_gone(C.skulk_edit_get_kind(world, id, kind)) then return false end

  local status
  if kind[0] == C.SKULK_EDIT_PIECE then
    status = C.skulk_edit_move_piece(world, id, context:point(first, "the piece's offset"))
  elseif kind[0] == C.SKULK_EDIT_LINK then
    local from, to = context:point(first, 'the link\'s "from"'), context:point(second, 'the link\'s "to"')
    status = C.skulk_edit_move_link(world, id, from, to)
  else
    local function move(c_shape) return C.skulk_edit_move(world, id, c_shape) end
    status = shapes.lend(context, first, "the edit's shape", move)
  end
  return context:check_unless_gone(status)
end

--- False if it is gone already.
---@return boolean
function Edit:remove()
  local context, world, id = unwrap(self)
  return context:check_unless_gone(C.skulk_edit_remove(world, id))
end

function Edit:__tostring() return ("edit #%d"):format(self.id) end

---@param context skulk.Context
---@param id any skulk_edit
---@return skulk.Edit
local function handle_of(context, id) return identities.handle_of(context, context.edits, Edit, id) end

-- The methods of worlds. Each takes the context of an open world in the place of `self`.

local edits = {}

---@param context skulk.Context
---@param shape table
---@param what string
---@param add fun(world: any, c_shape: any, id: any): integer
---@return skulk.Edit
local function add_shape(context, shape, what, add)
  local id = new "skulk_edit"
  local function call(c_shape) return add(context.pointer, c_shape, id) end
  context:check(shapes.lend(context, shape, what, call))
  return handle_of(context, id)
end

--- False bars the way.
---@param cost any
---@param absent number
---@param what string
---@return number
local function cost_of(cost, absent, what)
  if cost == false then return math.huge end
  return check.optional(check.size, cost, what) or absent
end

---@param context skulk.Context
---@param shape table
---@return skulk.Edit
function edits.add_floor(context, shape)
  return add_shape(context, shape, "the floor's shape", C.skulk_world_add_floor)
end

---@param context skulk.Context
---@param shape table
---@return skulk.Edit
function edits.add_pit(context, shape)
  return add_shape(context, shape, "the pit's shape", C.skulk_world_add_pit)
end

---@param context skulk.Context
---@param area { name: string?, shape: table, cost: number|false|nil }
---@return skulk.Edit
function edits.add_area(context, area)
  check.options(check.type(area, "table", "the area"), "the area", "name", "shape", "cost")
  local name = check.optional(check.text, area.name, "the area.name")
  local cost = cost_of(area.cost, 1, "the area.cost")

  local function add(world, c_shape, id) return C.skulk_world_add_area(world, name, c_shape, cost, id) end
  return add_shape(context, area.shape, "the area.shape", add)
end

---@param context skulk.Context
---@param given table
---@return skulk.Edit
function edits.add_link(context, given)
  check.type(given, "table", "the link")
  check.options(given, "the link", "name", "from", "to", "cost", "both_ways", "action", "capacity")

  local link = new "skulk_link"
  link.size = ffi.sizeof(link)
  link.name = check.optional(check.text, given.name, "the link.name")
  link.action = check.optional(check.text, given.action, "the link.action")
  link.cost = cost_of(given.cost, -1, "the link.cost")
  link.from, link.to = context:point(given.from, "the link.from"), context:point(given.to, "the link.to")
  link.both_ways = given.both_ways ~= nil and check.type(given.both_ways, "boolean", '"both_ways"')

  local capacity = check.optional(check.integer, given.capacity, "the link.capacity")
  if capacity and capacity < 1 then error("the link.capacity must be a whole number from 1 up", 0) end
  link.capacity = capacity or 0

  local id = new "skulk_edit"
  context:check(C.skulk_world_add_link(context.pointer, link, id))
  return handle_of(context, id)
end

---@param context skulk.Context
---@param level string|table
---@param options { at: table?, name: string? }?
---@return skulk.Edit
function edits.add_piece(context, level, options)
  options = check.options(options, "the options of add_piece", "at", "name")
  local offset = options.at and context:point(options.at, '"at"') or new "skulk_vec"
  local name = check.optional(check.text, options.name, '"name"')
  if name and pieces.is(level) then error('a prepared piece gets its "name" from skulk.piece', 0) end

  local id = new "skulk_edit"
  local piece = pieces.of(level, name, context)
  local status = C.skulk_world_add_piece(context.pointer, piece.pointer, offset, id)
  if piece ~= level then pieces.free(piece) end
  context:check(status)
  return handle_of(context, id)
end

---@param number any
---@param what string
---@return integer
local function cell_coordinate(number, what)
  if check.number(number, what) % 1 ~= 0 or math.abs(number) > MOST_CELL_COORDINATE then
    error(("%s is %s; expected a whole number"):format(what, number), 0)
  end
  return number
end

---@param context skulk.Context
---@param x integer
---@param y integer
---@param kind "floor"|"wall"|"pit"
function edits.set_cell(context, x, y, kind)
  x, y = cell_coordinate(x, "the cell's x"), cell_coordinate(y, "the cell's y")
  local cell = CELL_OF_NAME[check.text(kind, "the kind of cell")]
  if not cell then error(('the kind of cell is "%s"; expected "floor", "wall" or "pit"'):format(kind), 0) end
  context:check(C.skulk_world_set_cell(context.pointer, x, y, cell))
end

---@param context skulk.Context
---@param x integer
---@param y integer
---@return "floor"|"wall"|"pit"
function edits.cell(context, x, y)
  x, y = cell_coordinate(x, "the cell's x"), cell_coordinate(y, "the cell's y")
  local cell = new "int[1]"
  context:check(C.skulk_world_cell(context.pointer, x, y, cell))
  return CELL_NAMES[cell[0]]
end

--- The edit with this id, or nil.
---@param context skulk.Context
---@param serial integer
---@return skulk.Edit?
function edits.edit(context, serial)
  local id = new "skulk_edit"
  check.integer(serial, "the id")
  if C.skulk_world_edit(context.pointer, serial, id) ~= C.SKULK_OK then return nil end
  return handle_of(context, id)
end

return edits
