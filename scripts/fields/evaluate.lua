local field = require("fields.declare")

local tunable = field.record("Tunable", {
  path = field.path({ help = "The value, such as `plan.switch_margin`." }),
  min = field.number({ optional = true, help = "The least that it may become. Left out: the field's own least." }),
  max = field.number({ optional = true, at_least = "min", help = "The most. Left out: the field's own most." }),
}, { shorthand = "path" })

local move = field.record("DialMove", {
  path = field.path({ help = "The value, such as `plan.noise`." }),
  low = field.number({ help = "What it is at the dial's low end." }),
  high = field.number({ help = "What it is at the high end. It may be below `low`." }),
})

local dial = field.record("Dial", {
  low = field.text({ default = "low", help = "A word for one end, such as `careful`." }),
  high = field.text({ default = "high", help = "A word for the other, such as `bold`." }),
  moves = field.list({ of = move, help = "The values that it moves. In the middle, each is as it has been set." }),
})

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
  first_runs = field.integer({
    optional = true,
    min = 0,
    max = 6000,
    unit = "runs",
    help = "The most unattended runs that tuning plays to begin with. With neither budget: up to about 300, by what a run costs.",
  }),
  runs_per_score = field.integer({
    optional = true,
    min = 0,
    max = 6000,
    unit = "runs",
    help = "The most that it plays after each score. With neither budget: up to about 100, by what a run costs.",
  }),
  dials = field.map({ of = dial, help = "Sliders in the editor, each of which moves several values together." }),
}, { help = "What may change, within a match and from a designer's scores." })
