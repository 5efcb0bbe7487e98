local field = require("fields.declare")
local shared = require("fields.shared")

local operate = field.record("Operate", {
  operate = field.name({ from = "requests", optional = true, help = "The game's Operate. Left out: the entry's name." }),
  args = field.map({
    of = shared.argument,
    compile = "arguments",
    help = "Each is a plain value, or is read from an input.",
  }),
  planned_args = field.boolean({
    default = false,
    help = "Whether the planner adds arguments of its own, such as the parameters of a rule's action.",
  }),
  when = shared.conditions("It is skipped unless all of these hold."),
  timeout_s = field.number({
    default = 30,
    min = 0.001,
    max = 86400,
    unit = "s",
    help = "It is cancelled if the game has not finished it by then.",
  }),
  waits = field.boolean({ default = true, help = "Whether the Act waits for it. If not, it runs beside the rest." }),
  optional = field.boolean({ default = false, help = "Whether the Act goes on when it fails." }),
})

return field.map({ class = "Operates", of = operate, help = "Requests to the game, with their arguments, by name." })
