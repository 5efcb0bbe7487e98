---@type Scenario
return {
  about = "With the companion at its side and the player well away, it should pick the companion.",
  entities = {
    { id = 1, kind = "enemy", mind = "dungeon", pos = { 0, 0, 0 }, props = { hp = 100 } },
    { id = 2, kind = "player", pos = { 9, 0, 0 }, props = { hp = 100 } },
    { id = 3, kind = "companion", pos = { 0, 0, 1 }, props = { hp = 100 } },
  },
  expect = { target = 3 },
  never = { target = 2 },
}
