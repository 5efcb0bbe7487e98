-- What the angler notices, and how long it stays in mind.

---@type ObserveMethod
return {
  game = "fishing",
  body = "angler",

  senses = {
    -- Attention goes to the nearest fish first, so a wide view fills up with small fry and misses the deep water.
    eyes = {
      range_m = 24,
      angle_deg = 100,
      attention = 10,
      error = 0.15,
      position_error_m = 1.5,
      line_of_sight = false,
    },
  },

  kinds = {
    fish = {
      estimated = "size_kg",
      importance = 1,
      -- The bigger the fish, the more it sticks in the mind.
      consider = { size = { input = "target.size_kg", from = 0, to = 8, curve = "polynomial", exponent = 0.7 } },
    },
  },

  -- Each of these gives a fish away. It is the fish that is worth remembering, not the event.
  events = {
    sighting = { importance = 0 },
    splash = { hearing_m = 32, importance = 0 },
    bite = { importance = 0 },
  },

  delay_s = 0.3,
  forget_s = 45,
  capacity = 20,
}
