local field = require("fields.declare")

return field.record("RetrieveMethod", {
  count = field.integer({
    default = 4,
    min = 1,
    max = 256,
    help = "How many of the memories that suit a plan or a node are weighed.",
  }),
  recency = field.number({ default = 1, min = 0, max = 10, help = "The weight of having been sensed lately." }),
  importance = field.number({ default = 1, min = 0, max = 10, help = "The weight of the Observer's importance." }),
  relevance = field.number({
    default = 1,
    min = 0,
    max = 10,
    help = "The weight of being near, and of suiting the current Plan.",
  }),
  half_life_s = field.number({
    default = 5,
    min = 0.01,
    max = 3600,
    unit = "s",
    help = "The age at which recency counts half.",
  }),
  near_m = field.number({
    default = 10,
    min = 0.01,
    max = 10000,
    unit = "m",
    help = "The distance at which nearness counts half.",
  }),
}, { help = "Which memories come to mind." })
