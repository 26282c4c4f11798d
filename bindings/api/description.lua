-- Describes Skulk's C API: all that the public headers declare, in their order. CastXML, which is Clang's
-- parser, reads them. Sizes and offsets are those of wasm32, since JavaScript alone has no compiler to lay
-- out a struct for it.
local lom = require "lxp.lom"

---@class api.Type
---@field kind "void"|"scalar"|"enum"|"struct"|"union"|"pointer"|"array"|"function"
---@field name string? As C spells it. Nil for a pointer, an array, a function, or a struct inside another.
---@field is_const boolean?
---@field size integer? Bytes. Nil for void, a function, or an opaque struct.
---@field to api.Type? What a pointer points to, or an array holds.
---@field count integer? Of an array's items.
---@field members api.Member[]? Of a struct or a union that has no name.
---@field returns api.Type? Of a function.
---@field parameters api.Parameter[]? Of a function. Those of a callback have no names.

---@class api.Declaration
---@field name string
---@field doc string? Its comment, as one line.
---@field header string Such as "world.h".

---@class api.Parameter
---@field name string?
---@field type api.Type

---@class api.Member
---@field name string
---@field doc string?
---@field type api.Type
---@field offset integer Bytes, from the start of the struct or union that it is directly in.

---@class api.Struct: api.Declaration
---@field members api.Member[]? Nil if it is opaque.
---@field size integer?
---@field alignment integer?

---@class api.Constant
---@field name string
---@field doc string?
---@field value number|string

---@class api.Enum: api.Declaration
---@field values api.Constant[]

---@class api.Function: api.Declaration
---@field returns api.Type
---@field parameters api.Parameter[]

---@class api.Description
---@field constants api.Constant[] Macros, and the members of enums that have no name.
---@field enums api.Enum[]
---@field structs api.Struct[] Each comes after those that it holds by value.
---@field functions api.Function[]
---@field callbacks api.Function[] Named for their places: "skulk_files_read", "skulk_inspect_slots_visit".

local CASTXML = "castxml -target wasm32 -ffreestanding -x c $(printf -- '-I%s ' runtime/include "
  .. "bindings/*/include) runtime/include/skulk/skulk.h"

-- The bytes of each scalar that the API may use.
local SCALAR_SIZES = {
  bool = 1, char = 1, uint8_t = 1, int = 4, int32_t = 4, uint32_t = 4, int64_t = 8, uint64_t = 8,
  size_t = 4, uintptr_t = 4, float = 4, double = 8,
}

---@param options string
---@return string
local function run_castxml(options)
  local pipe = assert(io.popen(CASTXML .. " " .. options))
  local output = pipe:read "a"
  assert(pipe:close(), "castxml could not read the headers")
  return output
end

---@param element table
---@return table[]
local function children_of(element)
  local children = {}
  for _, child in ipairs(element) do
    if type(child) == "table" then table.insert(children, child) end
  end
  return children
end

local elements = children_of(assert(lom.parse(run_castxml "--castxml-output=1 -o -")))
local by_id = {}
for _, element in ipairs(elements) do
  by_id[element.attr.id] = element
end

-- Comments

---@param element table
---@return string
local function source_of(element)
  local file <close> = assert(io.open(by_id[element.attr.file].attr.name, "rb"))
  return file:read "a"
end

---@param comment string
---@return string
local function as_one_line(comment) return (comment:gsub("///<?", ""):gsub("%s+", " "):match "^ ?(.-) ?$") end

---@param element table
---@return string?
local function doc_of(element)
  local comment = by_id[element.attr.comment]
  if not comment then return nil end
  return as_one_line(source_of(comment):sub(comment.attr.begin_offset + 1, comment.attr.end_offset))
end

--- CastXML gives no comments for the members of an enum. They stand after the member, or above it.
---@param enum table
---@param name string
---@return string?
local function doc_of_enum_member(enum, name)
  local above, rest = source_of(enum):match("^(.*)\n +" .. name .. "%f[^%w_](.-)\n[^\n]-%f[%w}][S}]")
  if not above then return nil end

  local comment = rest:match "///<[^\n]*" or ""
  while above:find "\n */// [^\n]*$" do
    local line
    above, line = above:match "^(.*)(\n[^\n]*)$"
    comment = line .. comment
  end
  return comment ~= "" and as_one_line(comment) or nil
end

-- Types

local type_of

---@param element table A function, or a function's type.
---@return api.Parameter[]
local function parameters_of(element)
  local parameters = {}
  for i, argument in ipairs(children_of(element)) do
    parameters[i] = { name = argument.attr.name, type = type_of(argument.attr.type) }
  end
  return parameters
end

---@param record table A struct or a union.
---@return api.Member[]?
local function members_of(record)
  if record.attr.incomplete then return nil end

  local members = {}
  for id in record.attr.members:gmatch "%S+" do
    local field = by_id[id]
    if field.tag == "Field" then
      local offset = math.tointeger(field.attr.offset // 8)
      local name, member_type = field.attr.name, type_of(field.attr.type)
      table.insert(members, { name = name, doc = doc_of(field), type = member_type, offset = offset })
    end
  end
  return members
end

---@param bits string?
---@return integer?
local function bytes_of(bits) return bits and tonumber(bits) // 8 end

---@param id string
---@return api.Type
function type_of(id)
  local element = by_id[id]
  local tag, attr = element.tag, element.attr
  local name = attr.name == "_Bool" and "bool" or attr.name

  if name == "void" then return { kind = "void", name = name } end
  if SCALAR_SIZES[name] then return { kind = "scalar", name = name, size = SCALAR_SIZES[name] } end
  if tag == "Typedef" or tag == "ElaboratedType" then return type_of(attr.type) end
  if tag == "Enumeration" then return { kind = "enum", name = name, size = bytes_of(attr.size) } end

  if tag == "PointerType" then
    return { kind = "pointer", to = type_of(attr.type), size = bytes_of(attr.size) }
  elseif tag == "CvQualifiedType" then
    local qualified = type_of(attr.type)
    qualified.is_const = attr.const ~= nil
    return qualified
  elseif tag == "ArrayType" then
    local item, count = type_of(attr.type), tonumber(attr.max) + 1
    return { kind = "array", to = item, count = count, size = count * item.size }
  elseif tag == "FunctionType" then
    return { kind = "function", returns = type_of(attr.returns), parameters = parameters_of(element) }
  elseif tag == "Struct" or tag == "Union" then
    local record = { kind = tag:lower(), size = bytes_of(attr.size) }
    if name == "" then record.members = members_of(element) else record.name = name end
    return record
  end
  error(("the headers use the type %s, which the bindings do not know"):format(name or tag))
end

-- Declarations

---@type api.Description
local api = { constants = {}, enums = {}, structs = {}, functions = {}, callbacks = {} }

--- Notes those of a struct's members, or of a function's parameters, that point to functions.
---@param owner api.Declaration
---@param parts api.Member[]|api.Parameter[]
local function add_callbacks(owner, parts)
  for _, part in ipairs(parts) do
    local callback = part.type.to
    if callback and callback.kind == "function" then
      table.insert(api.callbacks, {
        name = owner.name .. "_" .. part.name,
        doc = part.doc,
        header = owner.header,
        returns = callback.returns,
        parameters = callback.parameters,
      })
    end
  end
end

local add = {}

function add.Enumeration(element, enum)
  local is_named = enum.name ~= ""
  enum.values = {}
  for _, value in ipairs(children_of(element)) do
    local name = value.attr.name
    local doc = doc_of_enum_member(element, name) or not is_named and enum.doc or nil
    local constant = { name = name, doc = doc, value = tonumber(value.attr.init) }
    table.insert(is_named and enum.values or api.constants, constant)
  end
  if is_named then table.insert(api.enums, enum) end
end

function add.Struct(element, struct)
  if struct.name == "" then return end
  struct.members = members_of(element)
  struct.size, struct.alignment = bytes_of(element.attr.size), bytes_of(element.attr.align)
  table.insert(api.structs, struct)
  add_callbacks(struct, struct.members or {})
end

function add.Function(element, call)
  call.returns, call.parameters = type_of(element.attr.returns), parameters_of(element)
  table.insert(api.functions, call)
  add_callbacks(call, call.parameters)
end

--- CastXML lists a struct where it is first named. This puts it where it is defined.
local function sort_structs()
  local by_name, is_placed, sorted = {}, {}, {}
  for _, struct in ipairs(api.structs) do
    by_name[struct.name] = struct
  end

  local function place(struct)
    if is_placed[struct] then return end
    is_placed[struct] = true
    for _, member in ipairs(struct.members or {}) do
      if member.type.kind == "struct" or member.type.kind == "union" then
        place(by_name[member.type.name] or member.type)
      end
    end
    if struct.name then table.insert(sorted, struct) end
  end

  for _, struct in ipairs(api.structs) do
    place(struct)
  end
  api.structs = sorted
end

--- The macros that stand for a number or a text.
local function add_macros()
  for name, text in run_castxml("-E -dM"):gmatch "#define (SKULK_[%w_]+) %(?([^\n)]+)" do
    local value = tonumber(text) or text:match '^"(.*)"$'
    if value then table.insert(api.constants, { name = name, value = value }) end
  end
end

for _, element in ipairs(elements) do
  local file = by_id[element.attr.file]
  local header = file and file.attr.name:match "include/skulk/(.*)"
  if header and add[element.tag] then
    add[element.tag](element, { name = element.attr.name, doc = doc_of(element), header = header })
  end
end
sort_structs()
add_macros()

return api
