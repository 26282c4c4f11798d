-- The declarations for C#. Every type is blittable, so no call needs a marshalling stub that allocates.
local text = require "text"

local SCALARS = {
  bool = "byte",
  char = "byte",
  uint8_t = "byte",
  int = "int",
  int32_t = "int",
  uint32_t = "uint",
  int64_t = "long",
  uint64_t = "ulong",
  size_t = "nuint",
  uintptr_t = "nuint",
  float = "float",
  double = "double",
}

-- The types that games see, by their names there. The generator makes the enums.
local PUBLIC = {
  skulk_vec = "Vec",
  skulk_status = "Status",
  skulk_kind = "ValueKind",
  skulk_up = "UpAxis",
  skulk_cell = "Cell",
  skulk_event_kind = "EventKind",
  skulk_blocks = "Blocks",
  skulk_sensed_by = "SensedBy",
  skulk_part = "Part",
  skulk_edit_kind = "EditKind",
}

local IMPORT = "[DllImport(Library, CallingConvention = Cdecl)] internal static extern"
local KEYWORDS = " as base checked event fixed in is lock object operator out params ref string "

---@param name string
---@return string
local function escaped(name) return KEYWORDS:find(" " .. name .. " ", 1, true) and "@" .. name or name end

---@param type api.Type
---@return string
local function spell(type)
  if type.kind == "pointer" then return type.to.kind == "function" and "IntPtr" or spell(type.to) .. "*" end
  return SCALARS[type.name] or PUBLIC[type.name] or type.name --[[@as string]]
end

---@param head string
---@param call api.Function
---@param indent string
---@return string
local function signature(head, call, indent)
  local parameters = text.map(call.parameters, function(parameter, i)
    local name = parameter.name or ("argument" .. i)
    return spell(parameter.type) .. " " .. escaped(name)
  end)
  local start = ("%s %s %s"):format(head, spell(call.returns), call.name)
  return text.wrap(text.call(start, parameters, ";"), indent, indent .. "    ")
end

--- Adds a struct or a union, and before it those inside it that have no name of their own.
---@param lines string[]
---@param name string
---@param members api.Member[]
---@param is_union boolean
local function add_struct(lines, name, members, is_union)
  local words = text.map(members, function(member)
    local type, field = member.type, escaped(member.name)
    local start = is_union and "[FieldOffset(0)] public" or "public"
    if type.kind == "array" then
      return ("%s fixed %s %s[%d];"):format(start, spell(type.to), field, type.count)
    end
    if not type.members then return ("%s %s %s;"):format(start, spell(type), field) end

    add_struct(lines, name .. "_" .. member.name, type.members, type.kind == "union")
    return ("%s %s_%s %s;"):format(start, name, member.name, field)
  end)

  local layout = is_union and "[StructLayout(LayoutKind.Explicit)] " or ""
  table.insert(words, 1, ("%sinternal unsafe struct %s {"):format(layout, name))
  table.insert(words, "}")
  table.insert(lines, text.wrap(words, "", "    "))
end

--- Makes "Ungrounded" of SKULK_EVENT_UNGROUNDED, by dropping the words that all members start with.
---@param enum api.Enum
---@param name string
---@return string
local function public_member(enum, name)
  local has_own_prefix = enum.values[1].name:find "^SKULK_%u+_"
  local rest = name:match(has_own_prefix and "^SKULK_%u+_(.*)" or "^SKULK_(.*)")
  return (rest:lower():gsub("_?(%l)(%l*)", function(first, others) return first:upper() .. others end))
end

---@param doc string?
---@param indent string
---@return string
local function summary(doc, indent)
  if not doc then return "" end
  local xml = doc:gsub("&", "&amp;"):gsub("<", "&lt;"):gsub("`(.-)`", "<c>%1</c>")
  return ("%s/// <summary>%s</summary>\n"):format(indent, xml)
end

---@param lines string[]
---@param enum api.Enum
local function add_enum(lines, enum)
  if not PUBLIC[enum.name] then
    local words = text.map(
      enum.values,
      function(value) return ("%s = %d,"):format(value.name, value.value) end
    )
    table.insert(words, "}")
    table.insert(lines, text.wrap(words, ("internal enum %s { "):format(enum.name), "    "))
    return
  end

  local flags = enum.name == "skulk_part" and "[Flags] " or ""
  table.insert(lines, ("%s%spublic enum %s {"):format(summary(enum.doc, ""), flags, PUBLIC[enum.name]))
  for _, value in ipairs(enum.values) do
    local name = public_member(enum, value.name)
    table.insert(lines, ("%s    %s = %d,"):format(summary(value.doc, "    "), name, value.value))
  end
  table.insert(lines, "}")
end

---@param constant api.Constant
---@return string
local function declare_constant(constant)
  local value = constant.value
  if type(value) == "string" then
    return ('    internal const string %s = "%s";'):format(constant.name, value)
  end
  local kind = math.type(value) == "integer" and "int" or "double"
  return ("    internal const %s %s = %.17g;"):format(kind, constant.name, value)
end

--- Where the headers' `_init` is a macro that passes the struct's size, so is the method of that name here.
---@param lines string[]
---@param functions api.Function[]
local function add_functions(lines, functions)
  local has_macro = {}
  for _, call in ipairs(functions) do
    local struct = call.name:match "^(.*)_init_sized$"
    if struct then
      has_macro[struct .. "_init"] = true
      local macro = "    internal static void @_init(@* it) =>\n        @_init_sized(it, (nuint)sizeof(@));"
      table.insert(lines, (macro:gsub("@", struct)))
    end
  end

  for _, call in ipairs(functions) do
    if not has_macro[call.name] then table.insert(lines, signature(IMPORT, call, "    ")) end
  end
end

---@param api api.Description
---@return string
local function generate(api)
  local lines = {
    "// <auto-generated> " .. text.NOTICE .. " </auto-generated>",
    "#pragma warning disable CS0649, CS1591 // Fields that only C writes; members with no comment.",
    "using System;\nusing System.Runtime.InteropServices;",
    "using static System.Runtime.InteropServices.CallingConvention;\n\nnamespace Skulk;\n",
  }

  for _, enum in ipairs(api.enums) do
    add_enum(lines, enum)
  end
  for _, struct in ipairs(api.structs) do
    if not PUBLIC[struct.name] then add_struct(lines, struct.name, struct.members or {}, false) end
  end
  for _, callback in ipairs(api.callbacks) do
    table.insert(lines, signature("[UnmanagedFunctionPointer(Cdecl)] internal unsafe delegate", callback, ""))
  end

  table.insert(lines, "\ninternal static unsafe partial class C {")
  for _, constant in ipairs(api.constants) do
    table.insert(lines, declare_constant(constant))
  end
  add_functions(lines, api.functions)
  return table.concat(lines, "\n") .. "\n}\n"
end

return { path = "bindings/dotnet/src/Interop/Declarations.g.cs", generate = generate }
