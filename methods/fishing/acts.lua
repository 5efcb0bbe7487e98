-- The steps that plans are made of. Each goes through entries of operates.lua, in order.

local found_one = { found = { input = "plan.has_target", is = true } }

---@type Acts
return {
  -- Sweep the water, send the drone over the deep, then try another stretch of shore.
  -- It is seen through, so that the angler comes to a conclusion about it.
  search = {
    operates = { "sweep_left", "sweep_right", "fly_drone", "face_water", "move_on" },
    done_when = found_one,
    interruptible = false,
  },

  -- Small fish are never far away.
  look_around = { operates = { "sweep_left", "sweep_right", "face_water", "move_on" }, done_when = found_one },

  -- A better plan may cut these two short, which wastes the cast: see `switch_margin` in plan.lua.
  cast_deep = { operates = { "get_in_range", "face_fish", "use_minnow", "cast", "wait_long" } },
  cast_near = { operates = { "get_close", "face_fish", "use_worm", "use_spinner", "cast", "wait_briefly" } },

  -- Nobody drops the rod with a fish on it.
  play_fish = { operates = { "strike_late", "reel_gently" }, interruptible = false },
  reel_in = { operates = { "strike", "reel_fast" }, interruptible = false },
}
