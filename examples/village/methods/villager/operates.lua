local WALK, RUN = 1.8, 4

---@type Operates
return {
  walk_furrow = { operate = "move_to", args = { pos = { input = "route.furrow.pos" }, pace = WALK } },
  walk_to_target = { operate = "move_to", args = { pos = { input = "target.pos" }, pace = WALK } },
  run_to_target = { operate = "move_to", args = { pos = { input = "target.pos", follow_m = 1 }, pace = RUN } },
  run_to_safety = { operate = "move_to", args = { pos = { input = "query.safety.pos" }, pace = RUN } },
  cry_thief = { operate = "shout", args = { line = "He went that way!" } },
  use = { args = { target = { input = "target" }, use = { input = "target.use" } }, waits = false, timeout_s = 120 },
}
