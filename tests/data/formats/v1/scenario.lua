---@type Scenario
return {
  about = "With a mouse near, the cat should hunt it.",
  entities = {
    { id = 1, kind = "cat", mind = "cat", pos = { 0, 0, 0 }, props = { hp = 9 } },
    { id = 2, kind = "mouse", pos = { 3, 0, 0 }, props = { size_kg = 0.5 } },
  },
  expect = { plan = "hunt", target = 2 },
  never = { plan = "rest" },
}
