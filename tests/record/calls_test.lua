-- Holds the recorder to the public headers, so that no new call or option is left out of replays.
local rig = require "tests.lua.rig"

-- Each of these lists has patterns for the names of calls, without their "skulk_".

local CHANGE_NOTHING = [[
  world_error world_save world_hash world_next_event world_open_actions world_record world_recording
  world_stop_recording world_destroy world_draw world_set_observer world_listen world_stop_listening
  world_relay world_end_relay world_path world_prepare_paths world_prepare_paths_slice world_snap
  world_raycast world_sweep world_bounds world_area_at world_cell world_find world_find_any world_within
  world_within_any world_positions world_tagged_positions world_desired_velocities world_agent
  world_obstacle world_edit world_request agent_read agent_read_status agent_get agent_distance
  agent_distance_to agent_can_see_point agent_recall agent_heard agent_occupants agent_queue_for
  agent_place_in_queue agent_explain agent_draw obstacle_owner path_obstacles edit_get_kind
  scripts_set_stamps debugger_watch inspect_fields inspect_tracks inspect_ranges inspect_path
  inspect_senses inspect_memories inspect_noises inspect_slots inspect_timings inspect_set_clock]]

-- A replay keeps the tombstones that the recording names, whoever has held them.
local NEED_NO_ENTRY = "agent_hold agent_let_go"

-- A replay runs the engine's code again. It is never trusted, and so has no modules.
local THE_ENGINES_OWN = [[
  call_.* engine_attach engine_set_keeper engine_get engine_adopt engine_evict engine_mention engine_fail
  engine_set_busy engine_set_monitor engine_tracks engine_set_looking engine_end_input scripts_restore
  scripts_add_module]]

-- What a function that writes to the recording has in its body.
local RECORDING_MARKS = { "RECORD%(world", "recorder_%w+[%w_]*%(world" }

local function lines_of(command)
  local pipe <close> = assert(io.popen(command))
  local lines = {}
  for line in pipe:lines() do
    table.insert(lines, line)
  end
  return lines
end

local function read_all(patterns)
  local texts = {}
  for _, path in ipairs(lines_of("ls " .. patterns)) do
    table.insert(texts, rig.read_file(path))
  end
  return table.concat(texts, "\n")
end

local function is_listed(name, list)
  for pattern in list:gmatch "%S+" do
    if name:find("^skulk_" .. pattern .. "$") then return true end
  end
  return false
end

local bodies = {}
local sources = read_all "runtime/world/*.c bindings/lua/engine/*.c"
for name, body in sources:gmatch "\n%a[%w_ ]*[ *]([%w_]+)%b() (%b{})" do
  bodies[name] = body
end

---Whether the function records, or calls one that does.
local function records(name, seen)
  local body = bodies[name]
  if not body or seen[name] then return false end
  seen[name] = true

  for _, mark in ipairs(RECORDING_MARKS) do
    if body:find(mark) then return true end
  end
  for called in body:gmatch "([%w_]+)%(" do
    if records(called, seen) then return true end
  end
  return false
end

local headers = read_all "runtime/include/skulk/*.h bindings/*/include/skulk/*.h"

test("each public call on a world is recorded, or is listed as needing no entry #plain", function()
  local recorded, missing = 0, {}
  for name, parameters in headers:gmatch "SKULK_API[^;(]-(skulk_[%w_]+)(%b())" do
    local takes_world = parameters:find "[(,]%s*skulk_world %*%w" or parameters:find "%(skulk_scripts %*%w"
    local is_excused = is_listed(name, table.concat({ CHANGE_NOTHING, NEED_NO_ENTRY, THE_ENGINES_OWN }, " "))
    if takes_world and not is_excused then
      if records(name, {}) then
        recorded = recorded + 1
      else
        table.insert(missing, name)
      end
    end
  end

  assert(#missing == 0, "See runtime/world/commands.h, or list these here:\n" .. table.concat(missing, "\n"))
  assert.is_true(recorded > 60)
  assert.is_false(records("skulk_world_raycast", {}))
end)

test("each member of the options that a command holds is recorded #plain", function()
  local checked, missing = 0, {}
  for name, body in pairs(bodies) do
    local struct = name:find "^transfer_" and body:match "(skulk_[%w_]+) defaults;"
    local members = struct and assert(headers:match("typedef struct " .. struct .. " (%b{})")) or ""
    for member in members:gsub("//[^\n]*", ""):gmatch "([%w_]+)[,;]" do
      checked = checked + 1
      if member ~= "size" and not body:find("%->" .. member .. "%f[^%w_]") then
        table.insert(missing, struct .. "." .. member)
      end
    end
  end

  assert(#missing == 0, "runtime/world/commands.c leaves out:\n" .. table.concat(missing, "\n"))
  assert.is_true(checked > 50)
end)
