-- A scene for the hosts in this folder: a player, and a brute across the yard.
return {
  edition = 2,
  level = "yard.map",
  scripts = ".",
  agents = {
    { at = { 3, 6 }, tag = "Player" },
    { at = { 17, 6 }, behaviour = "brute" },
  },
}
