-- The fields of a meter.

local field = require("fields.declare")
local shared = require("fields.shared")

local rate = field.record("MeterRate", {
  per_s = field.number({ min = -1e9, max = 1e9, help = "How much the meter rises in a second. Below 0, it falls." }),
  when = shared.conditions("It counts only while all of these hold."),
  consider = shared.considerations("Scales it."),
}, { shorthand = "per_s" })

local addition = field.record("MeterAddition", {
  amount = field.number({ min = -1e9, max = 1e9, help = "What is added. Below 0, it is taken away." }),
  event = field.name({ from = "heard", optional = true, help = "Whenever this is heard. The target is its source." }),
  act = field.name({ from = "acts", optional = true, help = "Whenever this Act ends. The target is the Act's." }),
  outcome = field.choice({
    options = { "success", "failure", "any" },
    default = "success",
    help = "How the Act must end. A time-out is a failure.",
  }),
  when = shared.conditions("It counts only if all of these hold."),
  consider = shared.considerations("Scales it."),
}, { has_target = true })

local level = field.record("MeterLevel", {
  at = field.number({ at_least = "leaves_at", help = "It is reached when the meter rises to this." }),
  leaves_at = field.number({ optional = true, help = "It lasts until the meter falls to this. Left out: `at`." }),
}, { shorthand = "at" })

return field.record("Meter", {
  target = field.list({
    of = field.name({ from = "noticed" }),
    or_one = true,
    optional = true,
    help = "Each memory of these kinds has one of its own. Left out: the agent has one.",
  }),
  min = field.number({ default = 0, help = "The least that it can be." }),
  max = field.number({ default = 1, at_least = "min", differs_from = "min", help = "The most." }),
  start = field.number({ optional = true, at_least = "min", help = "What it is at first. Left out: `min`." }),
  rates = field.map({ of = rate, help = "What moves it as time passes. They are added up at each think." }),
  adds = field.map({ of = addition, help = "What moves it at once." }),
  levels = field.map({ of = level, help = "Names for its stretches. Below them all, its level is not known." }),
  best = field.choice({ options = { "min", "max" }, default = "min", help = "The end towards which a use moves it." }),
})
