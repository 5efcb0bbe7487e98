---@type Scenario
return {
  about = "A healthy soldier with an enemy in the open fires, and does not run.",
  entities = {
    { id = 1, kind = "soldier", mind = "firefight", preset = "marine", props = { faction = "blue", health = 1 } },
    { id = 2, kind = "soldier", pos = { 8, 0, 0 }, props = { faction = "red", health = 1 } },
  },
  expect = { operate = "shoot", target = 2 },
  never = { operate = "flee" },
  within_s = 2,
}
