-- Draws the first table of docs/performance.md, whose last column is a ratio, as bars on a logarithmic scale.
--   lua5.4 tests/bench/plot.lua <docs/performance.md >docs/performance.svg

local LEFT, WIDTH, ROW, TOP, DECADES = 330, 400, 30, 46, 2.3

local rows = {}
for work, ratio in assert(io.read("a"):match "\n|%-.-\n(|.-\n)\n"):gmatch "| ([^|\n]*) |[^\n]*| \z
  %**([%d.]+)×%** |\n" do
  rows[#rows + 1] = { work = work:gsub("`", ""):gsub("&", "&amp;"):gsub("<", "&lt;"), ratio = ratio }
end

local function x_of(ratio) return LEFT + WIDTH * math.log(ratio, 10) / DECADES end
local function put(format, ...) io.write(format:format(...), "\n") end

local bottom = TOP + #rows * ROW
put('<svg xmlns="http://www.w3.org/2000/svg" width="780" height="%d"', bottom + 30)
put ' font-family="sans-serif" font-size="13" fill="#222"><rect width="100%%" height="100%%" fill="white"/>'
put('<text x="%d" y="24" font-weight="bold">Times as fast as the peer</text>', LEFT)
for _, tick in ipairs { 1, 2, 5, 10, 20, 50, 100 } do
  put('<path d="M%.1f %dV%d" stroke="#ddd"/>', x_of(tick), TOP - 8, bottom)
  put('<text x="%.1f" y="%d" text-anchor="middle" fill="#666">%d×</text>', x_of(tick), bottom + 18, tick)
end
for index, row in ipairs(rows) do
  local y, right = TOP + (index - 1) * ROW, x_of(tonumber(row.ratio))
  put('<text x="%d" y="%d" text-anchor="end">%s</text>', LEFT - 10, y + 14, row.work)
  put('<rect x="%d" y="%d" width="%.1f" height="20" fill="#3b7dd8"/>', LEFT, y, right - LEFT)
  put('<text x="%.1f" y="%d">%s×</text>', right + 6, y + 14, row.ratio)
end
put "</svg>"
