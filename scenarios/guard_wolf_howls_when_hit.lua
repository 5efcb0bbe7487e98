---@type Scenario
return {
  about = "A wolf that is hit calls the pack.",
  entities = {
    { id = 1, kind = "monster", mind = "guard", props = { monster = 201, faction = 2, hp = 100, max_hp = 100 } },
    { id = 2, kind = "player", pos = { 30, 0, 0 }, props = { faction = 1, hp = 100 } },
  },
  later = { { after_s = 1, events = { { name = "hit", target = 1, source = 2, amount = 10 } } } },
  expect = { plan = 9002, operate = "cast" },
}
