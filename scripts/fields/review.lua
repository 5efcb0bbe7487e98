local field = require("fields.declare")
local shared = require("fields.shared")

local review = field.record("ReviewDefinition", {
  act = field.list({ of = field.name({ from = "acts" }), or_one = true, help = "The Acts that it follows." }),
  operate = field.list({
    of = field.name({ from = "operates" }),
    or_one = true,
    help = "The entries of operates.lua that it follows.",
  }),
  when = shared.conditions("It is made only if all of these hold at the end."),
  measure = field.input({
    optional = true,
    truth = true,
    help = "What to look at; `truth.` reads the target's real property. Left out: 1 for success, else -1.",
  }),
  compare = field.choice({
    options = { "after", "change" },
    default = "after",
    help = "Whether to score the measure at the end, or how much it changed.",
  }),
  bad = field.number({ default = 0, help = "The measure that scores -1. One that is not known does too." }),
  good = field.number({ default = 1, differs_from = "bad", help = "The measure that scores 1." }),
})

return field.record("ReviewMethod", {
  reviews = field.map({ of = review, help = "The conclusions that the agent can draw." }),
}, { help = "How the agent judges what it did." })
