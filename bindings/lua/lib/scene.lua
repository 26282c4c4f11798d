-- Runs a scene's file, and gives its table.

---@type skulk.Natives
local native = ...

function native.globals.require(name)
  if name == "skulk" then return native.skulk end
  error(('a scene can require only "skulk", not "%s"'):format(tostring(name)), 2)
end

---@param file string
---@param text string
---@return table
return function(file, text)
  local ok, scene = native.metered_pcall(native.compile(text, file))
  if not ok then error(scene, 0) end
  if type(scene) ~= "table" then
    error(
      ("%s: the file returns %s; a scene ends with `return { level = ... }`"):format(file, type(scene)),
      0
    )
  end
  local is_level = rawget(scene, "level") == nil and (rawget(scene, "floors") or rawget(scene, "file"))
  return is_level and { level = scene } or scene
end
