-- Compares the floor of random maps, pixel by pixel, with what Tiled's own rasteriser draws of them. A wall
-- is drawn red and floor green, each in just the shape that it has for Skulk. `make test-editors` runs this.
local shell = require "tests.embed.shell"
local skulk = require "skulk"

local WIDTH, HEIGHT = 6, 5
-- An empty layer with this offset, and another with the opposite, leave room around the map.
local MARGIN = 64

--- Whether a point is inside a convex polygon that winds clockwise on the screen.
local function is_inside(polygon, x, y)
  for i, a in ipairs(polygon) do
    local b = polygon[i % #polygon + 1]
    if (b[1] - a[1]) * (y - a[2]) - (b[2] - a[2]) * (x - a[1]) < 0 then return false end
  end
  return true
end

--- Writes an image of a polygon on nothing, in the XPM format.
local function write_image(name, width, height, polygon, colour)
  local rows = { ('"%d %d 2 1"'):format(width, height), '". c None"', ('"# c %s"'):format(colour) }
  for y = 0.5, height do
    local row = {}
    for x = 0.5, width do row[#row + 1] = is_inside(polygon, x, y) and "#" or "." end
    rows[#rows + 1] = '"' .. table.concat(row) .. '"'
  end
  local text = "/* XPM */\nstatic char *image[] = {\n" .. table.concat(rows, ",\n") .. "};\n"
  shell.write(shell.scratch .. "/" .. name, text)
  return ('<image source="%s" width="%d" height="%d"/>'):format(name, width, height)
end

local function random_cells(tile, share, flips)
  local cells = {}
  for i = 1, WIDTH * HEIGHT do
    cells[i] = math.random() < share and tile | math.random(0, 15) << 28 & flips or 0
  end
  local data = table.concat(cells, ",")
  return ('width="%d" height="%d"><data encoding="csv">%s</data>'):format(WIDTH, HEIGHT, data)
end

local function write_map(attributes, cell, is_hexagonal)
  local wedge = { { 10, 8 }, { 40, 14 }, { 16, 34 } }
  local parts = {
    ('<map %s width="%d" height="%d" tilewidth="64" tileheight="32">'):format(attributes, WIDTH, HEIGHT),
    '<tileset firstgid="1" name="set" tilewidth="64" tileheight="40" columns="0">',
    '<tile id="0">' .. write_image("floor.xpm", 64, 32, cell, "#00ff00") .. "</tile>",
    '<tile id="1">' .. write_image("wall.xpm", 64, 32, cell, "#ff0000") .. "</tile>",
    '<tile id="2">' .. write_image("wedge.xpm", 48, 40, wedge, "#ff0000"),
    '<objectgroup><object id="1" x="0" y="0"><polygon points="10,8 40,14 16,34"/></object></objectgroup>',
    "</tile></tileset>",
    '<layer name="Ground" ' .. random_cells(1, 1, 0) .. "</layer>",
    '<layer name="Walls" ' .. random_cells(2, 0.2, 0) .. "</layer>",
    '<layer name="Colliders" offsetx="11" offsety="-5" ' .. random_cells(2, 0.05, 0) .. "</layer>",
    '<layer name="Props" ' .. random_cells(3, 0.2, is_hexagonal and 0xF0000000 or 0xE0000000) .. "</layer>",
    ('<layer offsetx="%d" offsety="%d" %s</layer>'):format(MARGIN, MARGIN, random_cells(1, 0, 0)),
    ('<layer offsetx="%d" offsety="%d" %s</layer>'):format(-MARGIN, -MARGIN, random_cells(1, 0, 0)),
    '<objectgroup name="Walls" color="#ff0000">',
  }
  local objects = {
    'gid="3" width="60" height="30">',
    'width="30" height="20">',
    'width="40" height="24"><ellipse/>',
    '><polygon points="0,0 40,5 10,30"/>',
  }
  for i, object in ipairs(objects) do
    local x, y, rotation = math.random(30, 130), math.random(30, 100), math.random(0, 1) * math.random(359)
    local place = ('x="%d" y="%d" rotation="%d"'):format(x, y, rotation)
    parts[#parts + 1] = ('<object id="%d" %s %s</object>'):format(i, place, object)
  end
  return shell.write(shell.scratch .. "/map.tmx", table.concat(parts, "\n") .. "</objectgroup></map>")
end

--- Gives the picture's size, and a function that says whether a pixel is pure green: a shape only tints it.
local function rasterise(map)
  local picture = shell.scratch .. "/map.ppm"
  shell.run("QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing %s %s", map, picture)
  local bytes = shell.read(picture)
  local width, height, start = bytes:match "^P6%s(%d+)%s(%d+)%s255%s()"
  width, height = math.tointeger(width), math.tointeger(height)
  return width, height, function(x, y)
    local at = start + 3 * (y * width + x)
    return bytes:sub(at, at + 2) == "\0\255\0"
  end
end

local function compare(map)
  local world = skulk.world { edition = 2, level = map }
  local width, height, is_green = rasterise(map)
  local floor_pixels = 0
  for y = 3, height - 4, 2 do
    for x = 3, width - 4, 2 do
      -- Pixels near an edge could go either way, and Tiled outlines its shapes.
      local greens = 0
      for dy = -3, 3 do
        for dx = -3, 3 do greens = greens + (is_green(x + dx, y + dy) and 1 or 0) end
      end

      local point = skulk.vec(x + 0.5 - MARGIN, y + 0.5 - MARGIN)
      local off = world:snap(point, 0) - point
      local is_floor = math.abs(off.x) + math.abs(off.y) < 0.01
      assert(is_floor or greens < 49, ("Tiled has floor at %s"):format(point))
      local is_open_floor = is_floor and world:snap(point, 2.5) == world:snap(point, 0)
      assert(not is_open_floor or greens > 0, ("Tiled has no floor at %s"):format(point))
      if greens == 49 then floor_pixels = floor_pixels + 1 end
    end
  end
  assert(floor_pixels > 300, "hardly any floor was drawn")
end

local diamond = { { 32, 0 }, { 64, 16 }, { 32, 32 }, { 0, 16 } }
local kinds = {
  { 'orientation="orthogonal"', { { 0, 0 }, { 64, 0 }, { 64, 32 }, { 0, 32 } } },
  { 'orientation="isometric"', diamond },
}
local hexagons = {
  x = { { 24, 0 }, { 40, 0 }, { 64, 16 }, { 40, 32 }, { 24, 32 }, { 0, 16 } },
  y = { { 32, 0 }, { 64, 8 }, { 64, 24 }, { 32, 32 }, { 0, 24 }, { 0, 8 } },
}
for _, axis in ipairs { "x", "y" } do
  for _, index in ipairs { "odd", "even" } do
    local stagger = ('staggeraxis="%s" staggerindex="%s"'):format(axis, index)
    kinds[#kinds + 1] = { 'orientation="staggered" ' .. stagger, diamond }
    kinds[#kinds + 1] = { 'orientation="hexagonal" hexsidelength="16" ' .. stagger, hexagons[axis], true }
  end
end

for _, kind in ipairs(kinds) do
  test("Tiled draws the same floor for " .. kind[1], function()
    for seed = 1, 3 do
      math.randomseed(seed)
      compare(write_map(table.unpack(kind)))
    end
  end)
end
