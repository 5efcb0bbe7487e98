-- What the enemy asks of the game. An animation runs beside the rest of its Act, and ends with it.

local DAY_S = 86400

---@type Operates
return {
  chase = { operate = "move_to", args = { target = { input = "target" } }, timeout_s = 60 },
  go_home = { operate = "move_to", args = { pos = { input = "return.pos" } }, timeout_s = 60 },
  swing = { operate = "attack", args = { target = { input = "target" } }, timeout_s = 5 },

  stand = { operate = "animate", args = { name = "stand" }, waits = false, timeout_s = DAY_S },
  run = { operate = "animate", args = { name = "run" }, waits = false, timeout_s = DAY_S },
  trot = { operate = "animate", args = { name = "trot" }, waits = false, timeout_s = DAY_S },
  fall = { operate = "animate", args = { name = "fall" }, waits = false, timeout_s = DAY_S },
  death_cry = { operate = "effect", args = { name = "death_cry" }, waits = false },
}
