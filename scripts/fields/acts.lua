local field = require("fields.declare")
local shared = require("fields.shared")

local act = field.record("Act", {
  operates = field.list({
    of = field.name({ from = "operates" }),
    or_one = true,
    help = "The entries of operates.lua to go through, in order.",
  }),
  after = field.choice({
    options = { "finish", "repeat", "hold" },
    default = "finish",
    help = "After the last Operate: succeed, start the list again, or stay until something else ends the Act.",
  }),
  when = shared.conditions("It can start only if all of these hold."),
  done_when = shared.conditions("It succeeds as soon as all of these hold."),
  fail_when = shared.conditions("It fails as soon as all of these hold."),
  lasts_s = field.number({ optional = true, min = 0, max = 86400, unit = "s", help = "It succeeds after this long." }),
  timeout_s = field.number({ optional = true, min = 0, max = 86400, unit = "s", help = "It gives up after this long." }),
  sleeps = field.boolean({
    default = false,
    help = "The agent does not think during it, until it hears an event, an Operate ends, or its time is up.",
  }),
  interruptible = field.boolean({ default = true, help = "Whether a change of plan may cut it short." }),
  interrupted_by = field.list({
    of = field.name({ from = "plans" }),
    or_one = true,
    help = "The plans that may cut it short even when it is not `interruptible`.",
  }),
})

return field.map({ class = "Acts", of = act, help = "Steps in a designer's terms, by name." })
