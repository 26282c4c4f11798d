-- The debugger's view of a stopped world. Each function of the result takes the place where the world is
-- held. One that is named as a request of the Debug Adapter Protocol takes its arguments, and gives the body
-- of its response.

---@type skulk.Natives
local native = ...

local getinfo = debug.getinfo
local world, describe_value, evaluate = native.world, native.describe_value, native.evaluate

local MOST_LEVELS <const> = 200 -- Of one thread's stack.

---@class skulk.StopPlace
---@field kind "running"|"between"|"line"|"state"|"fault"
---@field agent any
---@field thread? thread The one that is running.
---@field root? thread That of the track, or the main one. It differs if `thread` is a script's coroutine.
---@field text? string The name of a state, or the message of a fault.
---@field where? string The "file:line" of a state.

---@class skulk.TrackView
---@field state string
---@field depth integer How many races it is inside.
---@field is_running boolean
---@field thread? thread Of one that waits.

local debugger = {}

---@return table # A table that goes to the client as a list, even if it is empty.
local function new_list() return { is_list = true } end

-- Stacks

---Adds the thread's calls that are in scripts, innermost first.
---@param frames skulk.Frame[]
---@param agent any
---@param thread? thread
---@param title? string For a function that has no name, as that of a track has none.
---@param note? string Comes after each name.
local function add_frames(frames, agent, thread, title, note)
  for level = 0, MOST_LEVELS do
    local info = thread and getinfo(thread, level, "Sln")
    if not info then return end

    if info.source:find "^@" then
      -- Skulk's own Lua has names of its own for the functions that it calls.
      local caller = getinfo(thread --[[@as thread]], level + 1, "S")
      local name = caller and caller.source:find "^@" and info.name
      table.insert(frames, {
        agent = agent,
        thread = thread,
        level = level,
        name = (info.what == "main" and "(file)" or name or title or "(function)") .. (note or ""),
        file = info.source:sub(2),
        line = info.currentline,
      })
    end
  end
end

---@param tracks skulk.TrackView[]
---@return skulk.TrackView[] # The running track, and then each whose race it is in, from the inside out.
local function find_running_chain(tracks)
  local chain = {}
  for index = #tracks, 1, -1 do
    local track, last = tracks[index], chain[#chain]
    if track.is_running or (last and track.depth < last.depth) then table.insert(chain, track) end
  end
  return chain
end

---A frame for a place that is not in Lua, at the line of its state or its error.
---@param place skulk.StopPlace
---@return skulk.Frame
local function frame_of_milestone(place)
  local file, line = (place.where or place.text or ""):match "^([^\n]-%.lua):(%d+)"
  local name = place.kind == "state" and "entering " .. place.text or "fault"
  return { agent = place.agent, name = name, file = file, line = tonumber(line) }
end

---An agent's stack is the code that it runs, the tracks that wait for that, and then its other tracks.
---@param place skulk.StopPlace
---@param agent any Nil for the world.
---@return skulk.Frame[] # Never empty.
local function list_frames(place, agent)
  local frames, is_listed = {}, {}
  local tracks = agent and native.tracks_of(agent) or {}

  if place.agent == agent and place.kind ~= "between" then
    local chain = find_running_chain(tracks)
    local title = chain[1] and chain[1].state or agent and agent.state
    add_frames(frames, agent, place.thread, title)
    if place.root ~= place.thread then add_frames(frames, agent, place.root, title) end
    if #frames == 0 then frames[1] = frame_of_milestone(place) end

    for _, track in ipairs(chain) do
      is_listed[track] = true
      add_frames(frames, agent, track.thread, track.state)
    end
  end

  for _, track in ipairs(tracks) do
    if not is_listed[track] then add_frames(frames, agent, track.thread, track.state, " (waiting)") end
  end
  if #frames == 0 then frames[1] = { agent = agent, name = agent and (agent.state or "agent") or "world" } end
  return frames
end

---@param place skulk.StopPlace
---@return skulk.Frame # The innermost. At a line, this is far quicker than listing all.
local function top_frame(place)
  if place.kind == "running" then return { name = "world" } end
  if place.kind == "line" then return { agent = place.agent, thread = place.thread, level = 0, name = "" } end
  return list_frames(place, place.agent)[1]
end

-- The numbers by which the client knows frames and containers. They last until the world goes on, and are not
-- used again, so a late request gets an error and never another's values.

---@type table<integer, skulk.Frame>, table<integer, fun(): skulk.Item[]>
local frames_by_id, containers = {}, {}
local last_id = 0

local function remember(register, value)
  last_id = last_id + 1
  register[last_id] = value
  return last_id
end

local function recall(register, id, what)
  return register[id or 0] or error(("there is no such %s; the world has moved on"):format(what), 0)
end

function debugger.forget()
  frames_by_id, containers = {}, {}
end

-- Threads and frames

---@param agent any
---@return table
local function describe_thread(agent)
  local name = tostring(agent)
  return { id = agent.id, name = agent.state and name .. " in " .. agent.state or name }
end

---@param place skulk.StopPlace
function debugger.threads(place)
  local threads, has_stopped_agent = new_list(), place.agent == nil
  for _, agent in ipairs(native.oldest_agents()) do
    table.insert(threads, describe_thread(agent))
    has_stopped_agent = has_stopped_agent or agent == place.agent
  end

  if not has_stopped_agent then table.insert(threads, describe_thread(place.agent)) end
  table.insert(threads, { id = native.world_thread, name = "world" })
  return { threads = threads }
end

---@param place skulk.StopPlace
---@param id? integer
---@return any # The agent, or nil for the world.
local function agent_of_thread(place, id)
  if id == native.world_thread then return nil end
  if place.agent and place.agent.id == id then return place.agent end
  return id and world:agent(id) or error(("there is no agent #%s"):format(id), 0)
end

---@param file string
---@return table
local function describe_source(file)
  local path, reference = native.locate_script(file, native.text_of(file))
  return { name = file, path = path, sourceReference = reference }
end

---@param frame skulk.Frame
---@return table
local function describe_frame(frame)
  local described = { id = remember(frames_by_id, frame), name = frame.name, line = 0, column = 0 }
  if frame.file and frame.line then
    described.source = describe_source(frame.file)
    described.line, described.column = native.client_position(frame.line)
  end
  return described
end

---@param place skulk.StopPlace
function debugger.stackTrace(place, arguments)
  local frames, shown = list_frames(place, agent_of_thread(place, arguments.threadId)), new_list()
  local first, count = (arguments.startFrame or 0) + 1, arguments.levels or 0

  for index = first, count > 0 and math.min(#frames, first + count - 1) or #frames do
    table.insert(shown, describe_frame(frames[index]))
  end
  return { stackFrames = shown, totalFrames = #frames }
end

function debugger.source(_, arguments)
  local file = native.served_script(arguments.sourceReference)
  return { content = file and native.text_of(file) or error("there is no such script in play", 0) }
end

---@param place skulk.StopPlace
function debugger.exceptionInfo(place)
  if place.kind ~= "fault" then error("the world has not stopped at a fault", 0) end

  local message, traceback = place.text:match "^(.-)\n(stack traceback:.*)"
  message = message or place.text
  return {
    exceptionId = "fault",
    description = message,
    breakMode = "unhandled",
    details = { message = message, stackTrace = traceback },
  }
end

-- Values

---@param value any
---@return integer # The number by which the client can open it; 0 if there is nothing inside.
local function reference_to(value)
  if not native.has_items(value) then return 0 end
  return remember(containers, function() return native.list_items(value) end)
end

---@return skulk.Item[]
local function list_world()
  return { { name = "time", value = world.time }, { name = "dt", value = world.dt } }
end

function debugger.scopes(_, arguments)
  local frame, scopes = recall(frames_by_id, arguments.frameId, "frame"), new_list()
  local function add(name, list, hint)
    local scope = { name = name, expensive = false, presentationHint = hint }
    scope.variablesReference = remember(containers, list)
    table.insert(scopes, scope)
  end

  if frame.thread then add("Locals", function() return native.list_locals(frame) end, "locals") end
  if frame.agent then add("Fields", function() return native.list_items(frame.agent) end) end
  if frame.thread then add("Upvalues", function() return native.list_upvalues(frame) end) end
  add("World", list_world)
  return { scopes = scopes }
end

---@param name string
---@param value any
---@return table
local function describe_variable(name, value)
  local reference, kind = reference_to(value), native.describe_type(value)
  return { name = name, value = describe_value(value), type = kind, variablesReference = reference }
end

function debugger.variables(_, arguments)
  local items, variables = recall(containers, arguments.variablesReference, "value")(), new_list()

  -- Of several with one name only the last is shown, which is the one in scope.
  local last_of_name = {}
  for _, item in ipairs(items) do
    last_of_name[item.name] = item
  end
  for _, item in ipairs(items) do
    local is_hidden = last_of_name[item.name] ~= item and not item.name:find "^%["
    if not is_hidden then table.insert(variables, describe_variable(item.name, item.value)) end
  end
  return { variables = variables }
end

---@param place skulk.StopPlace
function debugger.setVariable(place, arguments)
  local list = recall(containers, arguments.variablesReference, "value")
  native.allow_changes()

  local item = native.find_item(list(), arguments.name)
  if not item or not item.set then error(('"%s" cannot be set'):format(arguments.name), 0) end
  local value = evaluate(top_frame(place), tostring(arguments.value))
  item.set(value)

  local described = describe_variable(item.name, value)
  described.name = nil
  return described
end

---@param place skulk.StopPlace
function debugger.evaluate(place, arguments)
  if type(arguments.expression) ~= "string" then error('the request has no "expression"', 0) end
  local frame = arguments.frameId and recall(frames_by_id, arguments.frameId, "frame") or top_frame(place)
  local results = table.pack(evaluate(frame, arguments.expression, arguments.context == "repl"))

  local texts = {}
  for index = 1, results.n do
    texts[index] = describe_value(results[index])
  end
  return {
    result = table.concat(texts, ", "),
    type = native.describe_type(results[1]),
    variablesReference = reference_to(results[1]),
  }
end

-- Breakpoints

---@param place skulk.StopPlace
---@param condition string
function debugger.test(place, condition) return evaluate(top_frame(place), condition) end

---@param place skulk.StopPlace
---@param message string
---@return table # The body of an `output` event.
function debugger.log(place, message)
  local frame = top_frame(place)
  local text = message:gsub("%b{}", function(braces)
    local ok, value = pcall(evaluate, frame, braces:sub(2, -2))
    if not ok then return "(" .. tostring(value) .. ")" end
    return type(value) == "string" and value or describe_value(value)
  end)
  return { category = "console", output = text .. "\n" }
end

---@param thread thread
---@return boolean # Whether a script has a `pcall` or an `xpcall` under way on it.
local function is_protected(thread)
  for level = 0, MOST_LEVELS do
    local call, caller = getinfo(thread, level, "f"), getinfo(thread, level + 1, "S")
    if not caller then return false end

    local catches = call.func == pcall or call.func == xpcall
    if catches and caller.source:find "^@" then return true end
  end
  return false
end

---@param place skulk.StopPlace
function debugger.is_error_caught(place)
  for _, track in ipairs(find_running_chain(native.tracks_of(place.agent))) do
    if track.thread and is_protected(track.thread) then return true end
  end
  return false
end

return debugger
