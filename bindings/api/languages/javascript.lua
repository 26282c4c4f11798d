-- The declarations for JavaScript, in TypeScript: constants, a class that lays out each struct in
-- WebAssembly's memory, and the types of the module's exports.
local text = require "text"

-- The DataView methods for each scalar, without their "get" or "set".
local VIEWS = {
  uint8_t = "Uint8", int = "Int32", int32_t = "Int32", uint32_t = "Uint32", size_t = "Uint32",
  uintptr_t = "Uint32", int64_t = "BigInt64", uint64_t = "BigUint64", float = "Float32", double = "Float64",
}

local RESERVED = { arguments = true, debugger = true, ["function"] = true }

---@param type api.Type
---@return boolean
local function is_text(type)
  return type.kind == "pointer" and type.to.name == "char" and type.to.is_const == true
end

--- The type of an argument or a result. A struct goes by its address, and a bool is 0 or 1.
---@param type api.Type
---@return string
local function name_of(type)
  if type.kind == "void" or type.kind == "enum" then return type.name end
  if type.kind ~= "scalar" then return "Address" end
  return type.size == 8 and type.name ~= "double" and "bigint" or "number"
end

--- The type of a member, an expression that reads it, and a statement that writes `value` to it.
---@param type api.Type
---@param at string An expression for its address.
---@param has_length boolean The next member is a length, so it need not end in a zero byte.
---@return string type, string read, string? write
local function access_of(type, at, has_length)
  if type.kind == "struct" then return type.name, ("new %s(this.heap, %s)"):format(type.name, at) end
  if type.kind == "array" then return "Address", at end
  if is_text(type) and not has_length then
    local read = ("this.heap.textAt(%s)"):format(at)
    return "string | undefined", read, ("this.heap.setText(%s, value)"):format(at)
  end
  if type.name == "bool" then
    local read = ("this.heap.view.getUint8(%s) !== 0"):format(at)
    return "boolean", read, ("this.heap.view.setUint8(%s, +value)"):format(at)
  end

  local view = type.kind == "scalar" and VIEWS[type.name] or "Uint32"
  local read = ("this.heap.view.get%s(%s, true)"):format(view, at)
  return name_of(type), read, ("this.heap.view.set%s(%s, value, true)"):format(view, at)
end

--- Adds accessors. Those of a struct or union that has no name are flattened: `as.point` is `as_point`.
---@param lines string[]
---@param members api.Member[]
---@param prefix string
---@param base integer
local function add_members(lines, members, prefix, base)
  for i, member in ipairs(members) do
    local name, offset = prefix .. member.name, base + member.offset
    if member.type.members then
      add_members(lines, member.type.members, name .. "_", offset)
    else
      local has_length = members[i + 1] ~= nil and members[i + 1].name == "length"
      local type, read, write = access_of(member.type, "this.address + " .. offset, has_length)
      table.insert(lines, ("  get %s(): %s { return %s; }"):format(name, type, read))
      if write then table.insert(lines, ("  set %s(value) { %s; }"):format(name, write)) end
    end
  end
end

--- The classes share no base, whose code would meet too many shapes of object for V8 to keep it fast.
---@param struct api.Struct
---@return string
local function declare_struct(struct)
  local lines = {
    ("export class %s {"):format(struct.name),
    ("  static readonly SIZE = %d;"):format(struct.size),
    "  constructor(private readonly heap: Memory, readonly address: Address) {}",
  }
  add_members(lines, struct.members, "", 0)
  return table.concat(lines, "\n") .. "\n}"
end

---@param enum api.Enum
---@return string
local function declare_enum(enum)
  local members = text.map(enum.values, function(constant)
    return ("%s = %d,"):format(constant.name:gsub("^SKULK_", ""), constant.value)
  end)
  return ("export const enum %s {\n%s\n}"):format(enum.name, text.wrap(members, "  ", "  "))
end

---@param constant api.Constant
---@return string
local function declare_constant(constant)
  local format = type(constant.value) == "string" and 'export const %s = "%s";' or "export const %s = %s;"
  return format:format(constant.name, constant.value)
end

--- A function that returns a struct takes the address for it first.
---@param call api.Function
---@return string
local function declare_function(call)
  local parameters = text.map(call.parameters, function(parameter)
    local suffix = RESERVED[parameter.name] and "_" or ""
    return ("%s%s: %s"):format(parameter.name, suffix, name_of(parameter.type))
  end)

  local result = name_of(call.returns)
  if call.returns.kind == "struct" then
    table.insert(parameters, 1, "returned: Address")
    result = "void"
  end
  return text.wrap(text.call(call.name, parameters, ": " .. result .. ";"), "  ", "    ")
end

--- Once a struct has grown, its plain `_init` fills only the old part. Leaving that call out has the type
--- checker find its uses.
---@param functions api.Function[]
---@return api.Function[]
local function without_old_inits(functions)
  local is_declared, kept = {}, {}
  for _, call in ipairs(functions) do
    is_declared[call.name] = true
  end
  for _, call in ipairs(functions) do
    if not is_declared[call.name .. "_sized"] then table.insert(kept, call) end
  end
  return kept
end

---@param api api.Description
---@return string
local function generate(api)
  local parts = {
    "// " .. text.NOTICE .. '\nimport type { Address, Memory } from "./memory.js";',
    table.concat(text.map(api.constants, declare_constant), "\n"),
    table.concat(text.map(api.enums, declare_enum), "\n\n"),
  }
  for _, struct in ipairs(api.structs) do
    if struct.members then table.insert(parts, declare_struct(struct)) end
  end

  local functions = table.concat(text.map(without_old_inits(api.functions), declare_function), "\n")
  table.insert(parts, ("export interface Functions {\n%s\n}\n"):format(functions))
  return table.concat(parts, "\n\n")
end

return { path = "bindings/js/src/api.ts", generate = generate }
