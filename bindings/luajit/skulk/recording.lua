-- Records a world. world.lua makes methods of these.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local MOST_BYTES = 2 ^ 30

---@type fun(type: string, ...): any
local new = ffi.new

local recording = {}

---@param context skulk.Context
---@param given { seconds: number?, memory_limit: integer? }?
function recording.record(context, given)
  if given == nil then given = {} end
  check.options(given, "the options", "seconds", "memory_limit")

  local bytes = check.optional(check.integer, given.memory_limit, '"memory_limit"') or 0
  if bytes < 0 or bytes > MOST_BYTES then
    error(('"memory_limit" is %.0f; expected a whole number of bytes, up to 1 GiB'):format(bytes), 0)
  end

  local options = new "skulk_record_options"
  C.skulk_record_options_init(options)
  options.seconds = check.optional(check.number, given.seconds, '"seconds"') or 0
  options.memory_limit = bytes
  context:check(C.skulk_world_record(context:checked_pointer(), options))
end

---@param context skulk.Context
---@return string
function recording.recording(context)
  local bytes = new "skulk_bytes"
  context:check(C.skulk_world_recording(context:checked_pointer(), bytes))
  return values.take_bytes(bytes)
end

---@param context skulk.Context
function recording.stop_recording(context)
  context:check(C.skulk_world_stop_recording(context:checked_pointer()))
end

return recording
