local field = require("fields.declare")

---@return Field
local function help()
  return field.text({ default = "", help = "A line for designers." })
end

local property = field.record("GameProperty", {
  type = field.choice({ options = { "number", "boolean", "text", "list" }, help = "What it holds." }),
  options = field.list({ of = field.text({}), help = "For text: the values that it can have, if they are few." }),
  help = help(),
}, { shorthand = "type" })

local argument = field.record("GameArgument", {
  type = field.choice({ options = { "number", "boolean", "text", "position", "entity" }, help = "What it holds." }),
  options = field.list({ of = field.text({}), help = "For text: the values that it can have, if they are few." }),
  optional = field.boolean({ default = false, help = "Whether a Method may leave it out." }),
  help = help(),
}, { shorthand = "type" })

local kind = field.record("GameKind", {
  help = help(),
  properties = field.map({ of = property, help = "What the game sends in `props`." }),
}, { shorthand = "help" })

local operate = field.record("GameOperate", {
  help = help(),
  args = field.map({ of = argument, help = "Its arguments." }),
}, { shorthand = "help" })

return field.record("Game", {
  kinds = field.map({ of = kind, help = "The kinds of entity." }),
  globals = field.map({ of = property, dotted = true, help = "What every agent knows, such as `match.time_left_s`." }),
  events = field.map({ of = field.text({}), help = "What can happen, each with a line of help." }),
  operates = field.map({ of = operate, help = "What an agent can ask for." }),
  metrics = field.map({ of = field.text({}), help = "What the game measures about a run, each with a line of help." }),
}, { help = "What a game offers. Methods are checked against it." })
