-- Gives the function that runs a scene's file.

---@type skulk.Natives
local native = ...

---@param name string
---@return table
function native.globals.require(name)
  if name == "skulk" then return native.skulk end
  if native.libraries[name] then return native.libraries[name] end

  local refusal = 'a scene can require only "skulk" and the standard libraries, not "%s"'
  local advice = "; to share a level with your game, open this scene there, or name a level's file"
  error(refusal:format(tostring(name)) .. advice, 2)
end

---@param file string
---@param text string
---@return table # The scene's table.
return function(file, text)
  local ok, scene = native.metered_pcall(native.compile(text, file))
  if not ok then error(scene, 0) end
  if type(scene) ~= "table" then
    error(
      ("%s: the file returns %s; a scene ends with `return { level = ... }`"):format(file, type(scene)),
      0
    )
  end

  -- A file may return a bare level, which stands for a scene of that level.
  local has_level_keys = rawget(scene, "floors") or rawget(scene, "file") or rawget(scene, "grid")
  if has_level_keys and rawget(scene, "level") == nil then return { level = scene } end
  return scene
end
