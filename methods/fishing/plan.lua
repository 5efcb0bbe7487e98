-- What the angler may set out to do, what makes each attractive, and what to learn when it goes wrong.

-- With a fish at the bait, no other is worth a look.
local hands_free = { input = "self.has_bite", is = false }
local big = { input = "target.size_kg", at_least = 4.5 }
local small = { input = "target.size_kg", below = 4.5 }
-- A fish that has got the better of the angler is less tempting each time.
local not_given_up = { input = "target.misses", from = 3, to = 0, gate = true }

---@type UtilityPlanMethod
return {
  kind = "utility",
  think_interval_s = 0.5,
  switch_margin = 0.2,
  noise = 0.05,

  plans = {
    -- Slow and chancy, but one fish can win the match.
    big_fish = {
      weight = 1.2,
      target = "fish",
      suits = { big = big, hands_free = hands_free },
      hope = 0.7,
      consider = {
        size = { input = "target.size_kg", from = 0, to = 9 },
        fresh = { input = "target.age_s", from = 60, to = 0 },
        -- One in the net takes the edge off the appetite for another.
        hungry = { input = "self.big_fish", from = 2, to = 0 },
        time_left = { input = "match.time_left_s", from = 10, to = 70, curve = "logistic", gate = true },
        not_given_up = not_given_up,
      },
      expect = {
        {
          act = "search",
          review = "found_big_fish",
          finds_target = true,
          -- Perhaps there are none. Look farther out next time, and want one less.
          on_miss = { lower = "plan.plans.big_fish.weight", raise = "observe.senses.eyes.range_m" },
        },
        {
          act = "cast_deep",
          review = "attracted",
          -- It had probably swum on: trust old sightings less.
          on_miss = { lower = "plan.plans.big_fish.weight", raise = "retrieve.recency" },
        },
        { act = "play_fish", review = "landed", on_miss = { lower = "plan.plans.big_fish.weight" } },
      },
    },

    -- Quick and fairly sure, a kilogram at a time.
    small_fish = {
      weight = 1,
      target = "fish",
      suits = { small = small, hands_free = hands_free },
      hope = 0.6,
      consider = {
        near = { input = "target.distance_m", from = 30, to = 0, weight = 1 },
        -- Best at about 2.5 kg: worth having, and no trouble to land.
        size = { input = "target.size_kg", from = 0, to = 5, curve = "bell", steepness = 5, weight = 1 },
        fresh = { input = "target.age_s", from = 20, to = 0, curve = "polynomial", gate = true },
        not_given_up = not_given_up,
      },
      expect = {
        {
          act = "look_around",
          review = "found_fish",
          finds_target = true,
          on_miss = { raise = "observe.senses.eyes.angle_deg" },
        },
        { act = "cast_near", review = "attracted", on_miss = { raise = "retrieve.recency" } },
        { act = "reel_in", review = "landed" },
      },
    },

    -- Well behind, and late: small fish cannot close the gap, so go for a big one that is known to be there.
    gamble = {
      weight = 1.2,
      target = "fish",
      when = { late = { input = "match.time_left_s", below = 100 }, behind = { input = "self.lead_kg", below = -3 } },
      suits = { big = big, hands_free = hands_free },
      consider = {
        deficit = { input = "self.lead_kg", from = 0, to = -8 },
        -- Most urgent with about a minute to go. In the last seconds there is no time to land one.
        last_chance = {
          input = "match.time_left_s",
          from = 0,
          to = 100,
          curve = "points",
          points = { { 0, 0.1 }, { 0.25, 0.3 }, { 0.5, 1 }, { 1, 0.6 } },
          gate = true,
        },
        not_given_up = not_given_up,
      },
      expect = {
        { act = "cast_deep", review = "attracted", on_miss = { raise = "retrieve.recency" } },
        { act = "play_fish", review = "landed", on_miss = { lower = "plan.plans.gamble.weight" } },
      },
    },

    -- Ahead, and late: take no risks, and keep the score ticking over with whatever is nearest.
    protect_lead = {
      weight = 1.1,
      target = "fish",
      when = { late = { input = "match.time_left_s", below = 75 } },
      suits = { small = small, in_sight = { input = "target.age_s", below = 3 }, hands_free = hands_free },
      consider = {
        near = { input = "target.distance_m", from = 30, to = 0 },
        ahead = { input = "self.lead_kg", from = 0, to = 6, curve = "step", gate = true },
        not_given_up = not_given_up,
      },
      expect = {
        { act = "cast_near", review = "attracted" },
        { act = "reel_in", review = "landed" },
      },
    },
  },
}
