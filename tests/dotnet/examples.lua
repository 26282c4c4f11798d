-- Writes the examples of the page on standard input into the current folder. Those in C# continue one
-- another in Program.cs; one for a game engine gets a file of its own. Blocks of text are what they print.
local FILE_OF_LANGUAGE = { csharp = "Program.cs", text = "expected" }
local files = { ["Program.cs"] = "", expected = "" }

for language, code in io.read("a"):gmatch "\n```(%a+)\n(.-\n)```" do
  local engine = code:match "using (UnityEngine);" or code:match "using (Godot);"
  local name = engine and (engine .. ".cs") or FILE_OF_LANGUAGE[language]
  if name then files[name] = (files[name] or "") .. code end
end

assert(files.expected ~= "" and files["UnityEngine.cs"] and files["Godot.cs"], "the page has lost an example")
for name, text in pairs(files) do
  local file <close> = assert(io.open(name, "w"))
  file:write(text)
end
