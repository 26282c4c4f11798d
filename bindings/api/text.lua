-- Lays out generated source.
local text = {}

local WIDTH = 110

--- What every generated file starts with, after its language's mark for a comment.
text.NOTICE = "Generated from Skulk's headers by `make bindings`. Do not edit it."

--- Joins words with spaces, into as few lines as they fit.
---@param words string[]
---@param first string What the first line starts with.
---@param rest string What the others start with.
---@return string
function text.wrap(words, first, rest)
  local lines = { first .. words[1] }
  for i = 2, #words do
    if #lines[#lines] + 1 + #words[i] <= WIDTH then
      lines[#lines] = lines[#lines] .. " " .. words[i]
    else
      table.insert(lines, rest .. words[i])
    end
  end
  return table.concat(lines, "\n")
end

--- The words of `head(a, b, c)tail`, for `wrap`.
---@param head string
---@param items string[]
---@param tail string
---@return string[]
function text.call(head, items, tail)
  local words = { "" }
  for i, item in ipairs(items) do
    words[i] = i < #items and item .. "," or item
  end
  words[1] = head .. "(" .. words[1]
  words[#words] = words[#words] .. ")" .. tail
  return words
end

--- Applies a function to each item of a list.
---@generic Item, Result
---@param list Item[]
---@param convert fun(item: Item, index: integer): Result
---@return Result[]
function text.map(list, convert)
  local results = {}
  for i, item in ipairs(list) do
    results[i] = convert(item, i)
  end
  return results
end

return text
