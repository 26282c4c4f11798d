-- Takes a save of version 2 apart into its sections, and puts one together.
local sections = {}

local HEADER_SIZE, CHECKSUM_SIZE = 12, 8

---Appends the checksum that docs/baked-format.md describes, so that forged bytes get past it.
function sections.seal(bytes)
  local function mix(x)
    x = (x ~ x >> 30) * 0xbf58476d1ce4e5b9
    x = (x ~ x >> 27) * 0x94d049bb133111eb
    return x ~ x >> 31
  end

  local hash, whole = mix(#bytes + 1), #bytes // 8 * 8
  for at = 1, whole, 8 do
    hash = mix(hash ~ ("<i8"):unpack(bytes, at)) + 1
  end
  return bytes .. ("<i8"):pack(mix(hash ~ ("<i8"):unpack(bytes:sub(whole + 1) .. ("\0"):rep(8))))
end

---Gives a list of `{ name, bytes }`.
function sections.split(save)
  local list, at = {}, HEADER_SIZE + 1
  while at <= #save - CHECKSUM_SIZE do
    local section = {}
    section.name, section.bytes, at = ("<c4s4"):unpack(save, at)
    table.insert(list, section)
  end
  return list
end

function sections.join(list)
  local parts = { "SKULKSAV", ("<I4"):pack(2) }
  for _, section in ipairs(list) do
    table.insert(parts, ("<c4s4"):pack(section.name, section.bytes))
  end
  return sections.seal(table.concat(parts))
end

---The save with each section's bytes replaced by what `edit(name, bytes)` gives. Nil leaves the section out.
function sections.edit(save, edit)
  local list = {}
  for _, section in ipairs(sections.split(save)) do
    section.bytes = edit(section.name, section.bytes)
    if section.bytes then table.insert(list, section) end
  end
  return sections.join(list)
end

return sections
