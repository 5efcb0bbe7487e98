-- What a soldier asks of the game. Its pace and its weapon are parameters, which characters and styles change.

local pace = { input = "params.pace" }

---@type Operates
return {
  to_position = { operate = "move_to", args = { pos = { input = "position.pos" }, pace = pace } },
  to_target = { operate = "move_to", args = { pos = { input = "target.pos" }, pace = pace } },
  flee = { args = { pos = { input = "self.home" }, pace = { input = "params.panic_pace" } } },
  search = { args = { pos = { input = "target.pos" }, pace = pace } },
  shoot = {
    args = {
      target = { input = "target" },
      aim_s = { input = "params.aim_s" },
      damage = { input = "params.damage" },
      range_m = { input = "params.range_m" },
      accuracy = { input = "params.accuracy" },
    },
  },
}
