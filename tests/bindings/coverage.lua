-- Holds cases.lua to the API, so that a call cannot be added to C or to Lua and be missed by a binding. Each
-- function of the description, and each method of the annotations, must be in a case or be excused here.
package.path = "bindings/api/?.lua;" .. package.path
local api = require "description"
local cases = require "tests.bindings.cases"
local steps = require "tests.bindings.steps"

-- skulk_world_step is "world:step", and so on. These go by other names, and are listed without "skulk_".
local CALLED_AS = {
  ["skulk:world"] = [[world_create world_populate world_set_piece_source scripts_open scripts_add_function
    scripts_add_type scripts_add_method]],
  ["skulk:scene"] = "scene_open",
  ["skulk:piece"] = "piece_create piece_read piece_destroy",
  ["world:close"] = "world_destroy scene_close",
  ["world:reload"] = "scripts_reload",
  ["world:spawn"] = "agent_spawn",
  ["world:events"] = "world_next_event",
  ["world:noise"] = "world_noise_with",
  ["world:find"] = "world_find_any",
  ["world:within"] = "world_within_any",
  ["world:positions"] = "world_tagged_positions",
  ["world:random_point"] = "world_random_point_with",
  ["world:add_obstacle"] = "obstacle_add obstacle_add_with",
  ["world:path"] = "path_obstacles",
  ["world:user_data"] = "agent_user_data",
  ["world:set_user_data"] = "agent_set_user_data",
  ["agent:speed"] = "agent_get agent_set",
  ["agent:position"] = "agent_read",
  ["agent:destination"] = "agent_read_status",
  ["agent:set_destination"] = "agent_move agent_move_with",
  ["agent:distance"] = "agent_distance_to",
  ["agent:can_see"] = "agent_can_see_point",
  ["agent:set_pace"] = "agent_set_pace_for",
  ["edit:move"] = "edit_move_link edit_move_piece edit_get_kind",
}

-- Patterns for the functions that have no counterpart in the Lua host, by the reason.
local EXCUSED = {
  ["A binding's own plumbing"] = [[.*_init .*_init_sized version bytes_free nil boolean integer number string
    point agent_value table handle value_.* event_kind_name colour file_stamp scripts_set_stamps scene_.*
    world_error world_up world_edition agent_is agent_edition agent_hold agent_let_go]],
  ["A world's description does this"] = "level_.* world_set_level scripts_add_source",
  ["For behaviours in C, and for script engines"] = [[call_.* engine_.* world_define condition_with suggest
    agent_keep_point world_seed world_random direction angle scripts_keeps_tracks scripts_add_module]],
  ["For debuggers"] = [[inspect_.* debugger_.* world_draw world_observer world_set_observer replay_.*
    scripts_restore]],
}

-- An agent's methods that wait, which only scripts can call.
local WAITING = "move_to follow escort flee wander patrol keep_range dash find_point act"

-- The class of what each call gives.
local CLASS_OF_RESULT = {
  world = "world",
  scene = "world",
  spawn = "agent",
  add_obstacle = "obstacle",
  request_path = "request",
  add_floor = "edit",
  add_pit = "edit",
  add_area = "edit",
  add_link = "edit",
  add_piece = "edit",
}

--- The set of all that the cases use, each as "class:name".
local function calls_in_cases()
  local used = {}
  for _, case in ipairs(cases) do
    local class_of = { skulk = "skulk", files = "files" }
    for _, step in ipairs(case.steps) do
      local object, _, name = steps.parse(step)
      if not step.fails then used[class_of[object] .. ":" .. name] = true end
      if step.as then class_of[step.as] = CLASS_OF_RESULT[name] end
    end
  end
  return used
end

local function is_listed(name, lists)
  for key, patterns in pairs(lists) do
    for pattern in patterns:gmatch "%S+" do
      if name:find("^" .. pattern .. "$") then return key end
    end
  end
end

local used, missing = calls_in_cases(), {}
local function require_case(call, source)
  if not used[call] then table.insert(missing, ("%s (%s)"):format(call, source)) end
end

for _, call in ipairs(api.functions) do
  local name = call.name:match "^skulk_(.*)"
  local called_as = is_listed(name, CALLED_AS)
  if called_as or not is_listed(name, EXCUSED) then
    require_case(called_as or name:gsub("_", ":", 1), call.name)
  end
end

local CLASSES = {
  World = "world",
  HostWorld = "world",
  Agent = "agent",
  Obstacle = "obstacle",
  Edit = "edit",
  Request = "request",
}
for line in io.lines "bindings/lua/lib/annotations.lua" do
  local class, name = line:match "^function (%w+):([%w_]+)"
  if CLASSES[class] and not is_listed(name, { WAITING }) then
    require_case(CLASSES[class] .. ":" .. name, "annotations.lua")
  end
end

if #missing > 0 then
  io.stderr:write("tests/bindings/cases.lua has no step for:\n  ", table.concat(missing, "\n  "), "\n")
  io.stderr:write "Add one, and the call to each binding; or excuse it in tests/bindings/coverage.lua.\n"
  os.exit(false)
end
