-- What the angler concludes after each Act. Above 0 meets a step of the plan; the lower, the harder the lesson.

---@type ReviewMethod
return {
  reviews = {
    found_big_fish = { act = "search", measure = "plan.has_target" },
    found_fish = { act = "look_around", measure = "plan.has_target" },

    -- A cast that nothing takes is an everyday thing, so it scores only -0.5.
    attracted = { act = { "cast_deep", "cast_near" }, measure = "self.has_bite", bad = -0.333, good = 1 },

    landed = { act = { "play_fish", "reel_in" }, measure = "self.catches", compare = "change" },
  },
}
