-- Describes what hosts are compiled against: each call, constant, and struct member with its offset.
-- `make abi` writes the description to abi.txt.
local shell = require "tests.embed.shell"

local abi = {
  includes = "-Iruntime/include -Ibindings/levels/include -Ibindings/debug/include -Ibindings/lua/include",
  headers = shell.lines "ls runtime/include/skulk/*.h bindings/*/include/skulk/*.h",
}

local function tidy(code) return (code:gsub("%s+", " "):gsub("%( ", "("):match "^ ?(.-) ?$") end

local function declarations()
  local text = {}
  for i, header in ipairs(abi.headers) do
    text[i] = shell.read(header)
  end
  return table.concat(text):gsub("//[^\n]*", "")
end

local function add_members(show, struct, prefix, body)
  local flat = body:gsub("%a+%s*(%b{})%s*([%w_]+);", function(inner, name)
    add_members(show, struct, prefix .. name .. ".", inner:sub(2, -2))
    return ""
  end)
  for member in flat:gmatch "[^;]*[^;%s]" do
    member = tidy(member)
    local pointer = member:match "%(%*([%w_]+)%)"
    local kind = pointer and member or member:match "^(.-[ *])[%w_]+[,[]" or member:match "^(.-)[%w_]+$"
    for name in (pointer or member:sub(#kind + 1)):gmatch "[%a_][%w_]*" do
      local path = prefix .. name
      show(
        ("member %s.%s at %%d, size %%d: %s"):format(struct, path, tidy(kind)),
        ("offsetof(%s, %s)"):format(struct, path),
        ("sizeof(((%s *)0)->%s)"):format(struct, path)
      )
    end
  end
end

--- A sorted list of lines.
function abi.describe()
  local code, program = declarations(), {}
  for i, header in ipairs(abi.headers) do
    program[i] = ("#include <%s>"):format(header:match "skulk/[^/]*$")
  end
  program[#program + 1] = "#include <stdio.h>\nint main(void) {"

  local function show(format, ...)
    local values = ... and ", (int)" .. table.concat({ ... }, ", (int)") or ""
    program[#program + 1] = ('printf("%s\\n"%s);'):format(format, values)
  end
  for call in code:gmatch "\nSKULK_API%s([^;]*);" do
    show(("call %s: %s"):format(call:match "([%w_]+)%(", tidy(call)))
  end
  for body in code:gmatch "enum%s+[%w_]*%s*(%b{})" do
    for name in body:gmatch "SKULK_[%w_]+" do
      show("constant " .. name .. " = %d", name)
    end
  end
  for struct, body in code:gmatch "struct%s+(skulk_[%w_]+)%s*(%b{})" do
    show("struct " .. struct .. ", size %d", "sizeof(" .. struct .. ")")
    add_members(show, struct, "", body:sub(2, -2))
  end
  local source = shell.write(os.tmpname(), table.concat(program, "\n") .. "}\n")
  return shell.lines(
    "s=%s; cc -x c " .. abi.includes .. ' "$s" -o "$s.out"; "$s.out" | LC_ALL=C sort; rm "$s" "$s.out"',
    source
  )
end

return abi
