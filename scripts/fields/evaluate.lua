local field = require("fields.declare")

local tunable = field.record("Tunable", {
  path = field.path({ help = "The value, such as `plan.switch_margin`." }),
  min = field.number({ optional = true, help = "The least that it may become. Left out: the field's own least." }),
  max = field.number({ optional = true, at_least = "min", help = "The most. Left out: the field's own most." }),
}, { shorthand = "path" })

return field.record("EvaluateMethod", {
  learning_rate = field.number({
    default = 0.1,
    min = 0,
    max = 1,
    help = "The share of its range that one plain lesson moves a value. At 0 the agent does not learn.",
  }),
  drift_per_s = field.number({
    default = 0.005,
    min = 0,
    max = 1,
    unit = "/s",
    help = "How fast lessons fade: 0.01 halves one in about 70 seconds.",
  }),
  tunable = field.list({ of = tunable, help = "The values that lessons and a designer's scores may move." }),
  metrics = field.list({
    of = field.name({ from = "metrics" }),
    help = "The game's metrics that describe a run, for tuning from scores.",
  }),
}, { help = "What may change, within a match and from a designer's scores." })
