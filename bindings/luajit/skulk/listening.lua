-- Lets a debugger attach to a world. world.lua makes methods of these.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local MOST_PORT = 65535

---@type fun(type: string, ...): any
local new = ffi.new

local listening = {}

---@param context skulk.Context
---@param given integer|{ port: integer?, token: string?, socket: boolean? }|nil
---@return string address "port:token".
function listening.listen(context, given)
  if type(given) ~= "table" then given = { port = given } end
  check.options(given, "the options", "port", "token", "socket")

  local port = check.optional(check.integer, given.port, "the port") or 0
  if port < 0 or port > MOST_PORT then
    error(("the port is %d; expected a whole number from 0 to %d"):format(port, MOST_PORT), 0)
  end

  local options = new "skulk_listen_options"
  C.skulk_listen_options_init(options)
  options.port = port
  options.token = check.optional(check.text, given.token, '"token"')
  if given.socket ~= nil then options.has_socket = check.type(given.socket, "boolean", '"socket"') end

  local address = new "const char *[1]"
  context:check(C.skulk_world_listen(context:checked_pointer(), options, address))
  return ffi.string(address[0])
end

---@param context skulk.Context
function listening.stop_listening(context)
  context:check(C.skulk_world_stop_listening(context:checked_pointer()))
end

---@param context skulk.Context
---@param bytes string?
---@return string reply, boolean is_welcome
function listening.relay(context, bytes)
  if bytes == nil then bytes = "" end
  check.type(bytes, "string", "what is relayed")

  local reply, size = new "const void *[1]", new "size_t[1]"
  local status = C.skulk_world_relay(context:checked_pointer(), bytes, #bytes, reply, size)
  local is_welcome = context:check_unless_gone(status)
  return ffi.string(reply[0], size[0]), is_welcome
end

---@param context skulk.Context
function listening.end_relay(context) context:check(C.skulk_world_end_relay(context:checked_pointer())) end

return listening
