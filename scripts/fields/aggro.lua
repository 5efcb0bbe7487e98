-- What the aggro planner adds to a PlanMethod.

local field = require("fields.declare")
local shared = require("fields.shared")

---@param default number
---@param help string
---@param at_least string?
---@return Field
local function metres(default, help, at_least)
  return field.number({ default = default, min = 0, max = 10000, unit = "m", help = help, at_least = at_least })
end

---@param default number
---@param help string
---@return Field
local function seconds(default, help)
  return field.number({ default = default, min = 0, max = 3600, unit = "s", help = help })
end

---@param default number
---@param help string
---@return Field
local function share(default, help)
  return field.number({ default = default, min = 0, max = 1, help = help })
end

---@param default string
---@param help string
---@param targetless boolean?
---@return Field
local function act(default, help, targetless)
  return field.name({ from = "acts", default = default, help = help, targetless = targetless })
end

return {
  leash_full_m = metres(2.5, "Up to this far from home, the leash takes nothing off its aggro."),
  leash_zero_m = metres(15, "From this far from home, only hits keep it angry.", "leash_full_m"),
  chase_full_m = metres(4, "A target this near rouses it in full."),
  chase_zero_m = metres(11, "A target this far away does not rouse it.", "chase_full_m"),
  give_up_below = share(0.15, "With less aggro than this it drops its target."),
  hit_boost = share(0.25, "The aggro that each hit adds."),
  boost_decay_per_s = field.number({
    default = 0.15,
    min = 0,
    max = 100,
    unit = "/s",
    help = "How fast that wears off.",
  }),

  consider_m = metres(10, "The distance at which nearness stops adding to a target's score. It is no cut-off."),
  player_priority = share(0.05, "What a player scores for being one."),
  player_bias_max = share(0.35, "What a player scores besides, at full aggro, when a companion is about as near."),
  gap_full_m = metres(0.2, "That bias is full while their distances differ by this or less."),
  gap_zero_m = metres(1, "It is gone when they differ by this.", "gap_full_m"),
  switch_margin = share(0.1, "How much better another target must score to replace the held one."),
  recall_s = seconds(0, "How long something that is no longer sensed can still be a target."),

  attack_range_m = metres(1.5, "It attacks within this distance."),
  attack_release_m = metres(0.5, "Once attacking, it keeps on until the target is this much beyond that."),

  hard_leash_m = metres(16, "Farther from home than this, it turns back whatever happens."),
  lose_target_m = metres(14, "A target that stays beyond this for `lose_target_s` is lost."),
  lose_target_s = seconds(1.5, "See `lose_target_m`."),
  return_lock_s = seconds(1.2, "After dropping a target it takes none for this long, even when hit."),
  soft_return_m = metres(6, "With nothing to fight, it goes home if it is farther away than this."),
  resume_above = share(
    0.5,
    "On its way home it fights again only with this much aggro, and within `soft_return_m`. 0 turns that off."
  ),
  home_scatter_m = metres(2, "It returns to a random point this near to home, so that a pack does not stack."),
  arrive_m = metres(1, "It has arrived when it is this near to that point."),

  player = field.name({ from = "noticed", optional = true, help = "The kind that gets the priority and the bias." }),
  companion = field.name({ from = "noticed", optional = true, help = "The other kind that it fights." }),
  hit = field.name({ from = "heard", optional = true, help = "The event that adds `hit_boost`." }),
  acts = field.record("AggroActs", {
    idle = act("idle", "With nothing to fight.", true),
    walk = act("walk", "To reach its target."),
    attack = act("attack", "Within range."),
    ["return"] = act("return", "To go home.", true),
  }, { help = "The Act that carries out each state." }),
  expect = field.list({
    of = shared.step,
    help = "The Reviews that it expects of its Acts, and what to learn from them.",
  }),
}
