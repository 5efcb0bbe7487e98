local WALK, RUN = 2, 4

---@type Operates
return {
  walk_beat = { operate = "move_to", args = { pos = { input = "route.beat.pos" }, pace = WALK } },
  walk_to_noise = { operate = "move_to", args = { pos = { input = "event.noise.pos" }, pace = WALK } },
  walk_to_target = { operate = "move_to", args = { pos = { input = "target.pos", follow_m = 2 }, pace = WALK } },
  run_to_target = { operate = "move_to", args = { pos = { input = "target.pos" }, pace = RUN } },
  run_to_line_of_fire = {
    operate = "move_to",
    args = { pos = { input = "query.line_of_fire.pos", follow_m = 1 }, pace = RUN },
  },
  look_around = {},
  cry_thief = { operate = "shout", args = { line = "Thief!" } },
  shoot = { operate = "attack", args = { target = { input = "target" }, blow = "arrow" } },
  prod = { args = { target = { input = "target" } } },
}
