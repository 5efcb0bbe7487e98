local field = require("fields.declare")
local shared = require("fields.shared")

local telling = field.record("Telling", {
  to = field.choice({
    options = { "near", "allies", "squad" },
    default = "near",
    help = "Every agent within `range_m`; those of them who are of its `faction`; or its squad, wherever they are.",
  }),
  range_m = field.number({ default = 15, min = 0, max = 10000, unit = "m", help = "How far its word carries." }),
  about = field.list({
    of = field.name({ from = "noticed" }),
    or_one = true,
    help = "It tells of each that it remembers of these kinds. Left out: of the Act's target.",
  }),
  event = field.name({ from = "events", optional = true, help = "They hear this too. Its source is what is told of." }),
}, { optional = true, faculty = "telling", since = 2, help = "When it succeeds, the agent passes a memory on." })

---@param help string
---@return Field
local function of_things(help)
  return field.boolean({ optional = true, faculty = "things", since = 2, help = help })
end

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
  claims = of_things("It waits its turn for one of the target's slots, and holds that until it ends."),
  uses = of_things("It claims a slot, and makes the use of the target that does the agent most good."),
  marks = field.name({
    from = "marks",
    optional = true,
    since = 2,
    help = "The others see this mark on the target while it runs, and all do once it has succeeded.",
  }),
  tells = telling,
})

return field.map({ class = "Acts", of = act, help = "Steps in a designer's terms, by name." })
