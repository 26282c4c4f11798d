-- The declarations for LuaJIT's FFI, which are C.
local text = require "text"

local declare

---@param members api.Member[]
---@return string[]
local function declare_members(members)
  return text.map(members, function(member) return declare(member.type, member.name) .. ";" end)
end

---@param parameters api.Parameter[]
---@return string[]
local function declare_parameters(parameters)
  if #parameters == 0 then return { "void" } end
  return text.map(parameters, function(parameter) return declare(parameter.type, "") end)
end

--- Declares a name, which may be empty, as of a type.
---@param type api.Type
---@param name string
---@return string
function declare(type, name)
  local const = type.is_const and "const " or ""
  if type.kind == "pointer" then
    local pointer = "*" .. const .. name
    return declare(type.to, type.to.kind == "function" and "(" .. pointer .. ")" or pointer)
  elseif type.kind == "array" then
    return declare(type.to, ("%s[%d]"):format(name, type.count))
  elseif type.kind == "function" then
    return declare(
      type.returns,
      ("%s(%s)"):format(name, table.concat(declare_parameters(type.parameters), ", "))
    )
  end

  local base = type.name or ("%s { %s }"):format(type.kind, table.concat(declare_members(type.members), " "))
  if type.kind == "struct" and type.name and not base:find "^skulk_" then base = "struct " .. base end
  return const .. base .. (name ~= "" and " " or "") .. name
end

--- Breaks lines after commas and semicolons.
---@param source string
---@return string
local function wrapped(source)
  local words = {}
  for word in source:gmatch " ?([^,;]+[,;])" do
    table.insert(words, word)
  end
  return text.wrap(words, "", "  ")
end

---@param constant api.Constant
---@return string
local function enumerator(constant) return ("%s=%d"):format(constant.name, constant.value) end

---@param api api.Description
---@return string
local function generate(api)
  local lines = { "-- " .. text.NOTICE, 'require("ffi").cdef [[' }
  local function add(format, ...) table.insert(lines, wrapped(format:format(...))) end

  for _, constant in ipairs(api.constants) do
    if math.type(constant.value) == "integer" then add("enum { %s };", enumerator(constant)) end
  end

  -- A value of an enum's own type would come out of the FFI in a box, so each is an int.
  for _, enum in ipairs(api.enums) do
    add("typedef int %s; enum { %s };", enum.name, table.concat(text.map(enum.values, enumerator), ", "))
  end

  for _, struct in ipairs(api.structs) do
    if struct.name:find "^skulk_" then add("typedef struct %s %s;", struct.name, struct.name) end
  end
  for _, struct in ipairs(api.structs) do
    if struct.members then
      add("struct %s { %s };", struct.name, table.concat(declare_members(struct.members), " "))
    end
  end

  for _, call in ipairs(api.functions) do
    add(
      "%s;",
      declare({ kind = "function", returns = call.returns, parameters = call.parameters }, call.name)
    )
  end
  return table.concat(lines, "\n") .. "\n]]\n"
end

return { path = "bindings/luajit/skulk/declarations.lua", generate = generate }
