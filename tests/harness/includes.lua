-- Holds the C files given as arguments to docs/architecture.md: includes point one way, the core needs only
-- the C standard library, and one file alone talks to the operating system.

local function set(words)
  local members = {}
  for word in words:gmatch "%S+" do members[word] = true end
  return members
end

---Folders from the bottom up. Each may include only itself and those before it.
local function layers(words)
  local order = { ranks = {}, text = words:gsub(" ", ", ") }
  for word in words:gmatch "%S+" do
    table.insert(order, word)
    order.ranks[word] = #order
  end
  return order
end

local core_layers = layers "base geometry level mesh path nav planner crowd sense brain save world"
local lua_layers = layers "own common guard api engine keep debugger scene host"

-- The bindings that each may include, besides the others' public headers.
local bindings = {
  platform = set "platform",
  levels = set "platform levels",
  debug = set "platform debug",
  lua = set "platform debug lua",
  session = set "platform debug session",
  cli = set "platform debug session cli",
  js = set "levels js",
}

-- The intrinsics are for vector paths, each of which has a portable twin.
local core_headers = set [[assert.h float.h inttypes.h limits.h math.h stdalign.h stdarg.h stdatomic.h
  stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h immintrin.h emmintrin.h cpuid.h arm_neon.h]]
local system_headers = set "unistd.h fcntl.h dirent.h pthread.h sched.h dlfcn.h strings.h poll.h windows.h"

local function exists(path)
  local file = io.open(path)
  return file and file:close()
end

local function fault_in_layers(order, folder, other)
  local is_below = order.ranks[other] and order.ranks[other] <= (order.ranks[folder] or 0)
  if other and not is_below then return "includes point one way: " .. order.text end
end

local function fault_in_core(folder, header, quoted)
  if not quoted then
    if core_headers[header] or exists("runtime/include/" .. header) then return nil end
    return "the core uses only its own headers and the C standard library"
  end
  if folder == "world" and header == "brain/internal.h" then
    return "the world asks the brain through its calls, and does not see its structs"
  end
  return fault_in_layers(core_layers, folder, header:match "^(%w+)/")
end

local function fault(path, header, quoted)
  local top, folder = path:match "^(%w+)/(%w*)"
  if header:find "%.%./" then return "name a header from the top of its folder" end

  -- The header for all of Skulk takes in those of the bindings, where they are there.
  if path == "runtime/include/skulk/skulk.h" then return nil end
  if top == "runtime" then return fault_in_core(folder, header, quoted) end
  if top == "demo" and folder == "embed" then
    local is_private = exists("bindings/" .. header) or exists("runtime/" .. header)
    return is_private and "an example host uses the installed headers alone"
  end

  if exists("runtime/" .. header) and not header:find "^base/" then
    return "outside the core, use its public headers, and base"
  end
  if (system_headers[header] or header:find "^sys/") and not path:find "^bindings/platform/system" then
    return "only bindings/platform/system.c talks to the operating system"
  end

  local other = header:match "^(%w+)/"
  local allowed = top == "demo" and bindings.cli or bindings[folder] or {}
  if bindings[other] and not allowed[other] then return "use that binding's public header" end
  return fault_in_layers(lua_layers, path:match "^bindings/lua/(%w+)/", header:match "^lua/(%w+)/")
end

local good = true
for _, path in ipairs(arg) do
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    local mark, header = line:match '^%s*#%s*include%s*(["<])(.-)[">]'
    local why = header and fault(path, header, mark == '"')
    if why then
      io.stderr:write(("%s:%d: includes %s: %s\n"):format(path, number, header, why))
      good = false
    end
  end
end
os.exit(good)
