-- The fields of things that are used and marked. A game's kinds declare the first two, and its minds get a copy.

local field = require("fields.declare")

local things = {}

---@return Field
function things.slots()
  return field.integer({
    optional = true,
    min = 0,
    max = 64,
    since = 2,
    help = "How many agents can claim one at once, unless it has a property named `slots`. Left out: 1.",
  })
end

---@return Field
function things.uses()
  local use = field.record("Use", {
    satisfies = field.map({
      of = field.number({ min = -1e9, max = 1e9 }),
      help = "How far it moves each meter of these names towards its `best`.",
    }),
    lasts_s = field.number({
      default = 0,
      min = 0,
      max = 86400,
      unit = "s",
      help = "The least time that it takes, from when the Act asks for its last Operate.",
    }),
  })
  return field.map({ of = use, since = 2, help = "What can be done with one, by name." })
end

things.mark = field.record("Mark", {
  lasts_s = field.number({ default = 30, min = 0, max = 86400, unit = "s", help = "From when the Act succeeds." }),
  scope = field.choice({
    options = { "faction", "squad", "global" },
    default = "faction",
    help = "Who sees it. Those with no faction count as one, and so do those in no squad.",
  }),
}, { shorthand = "lasts_s" })

return things
