-- What the angler asks of the game. games/fishing.lua says what each request does.

local at_the_fish = { input = "target.pos" }

---@type Operates
return {
  -- Looking. 90° is straight out over the water.
  sweep_left = { operate = "turn", args = { heading_deg = 135 } },
  sweep_right = { operate = "turn", args = { heading_deg = 45 } },
  face_water = { operate = "turn", args = { heading_deg = 90 } },
  fly_drone = { args = { distance_m = 27 }, when = { charged = { input = "self.drone_charges", above = 0 } } },
  move_on = { operate = "walk", args = { to = { input = "self.home", scatter_m = 22 } } },

  -- Getting ready. A shorter cast is a truer one, but walking takes time.
  get_in_range = { operate = "walk", args = { to = at_the_fish, within_m = 30 } },
  get_close = { operate = "walk", args = { to = at_the_fish, within_m = 20 } },
  face_fish = { operate = "turn", args = { heading_deg = { input = "target.heading_deg" } } },

  -- The bait is chosen for the size that the angler believes the fish to be.
  use_worm = {
    operate = "change_bait",
    args = { bait = "worm" },
    when = { tiddler = { input = "target.size_kg", below = 1.3 }, not_on = { input = "self.bait", is_not = "worm" } },
  },
  use_spinner = {
    operate = "change_bait",
    args = { bait = "spinner" },
    when = { fair = { input = "target.size_kg", at_least = 1.3 }, not_on = { input = "self.bait", is_not = "spinner" } },
  },
  use_minnow = {
    operate = "change_bait",
    args = { bait = "minnow" },
    when = { not_on = { input = "self.bait", is_not = "minnow" } },
  },

  -- Fishing. Big fish are slow to trust a bait, and slow to swallow it.
  cast = { args = { at = at_the_fish } },
  wait_briefly = { operate = "wait", args = { seconds = 6 }, timeout_s = 60 },
  wait_long = { operate = "wait", args = { seconds = 14 }, timeout_s = 60 },
  strike = { args = { delay_s = 0.3 } },
  strike_late = { operate = "strike", args = { delay_s = 0.9 } },

  -- Effort saves time and loses fish.
  reel_fast = { operate = "reel", args = { effort = 0.6 }, timeout_s = 120 },
  reel_gently = { operate = "reel", args = { effort = 0.55 }, timeout_s = 120 },
}
