function love.conf(settings)
  settings.window.title = "Skulk in LÖVE"
  settings.window.msaa = 4
  settings.modules.audio = false
end
