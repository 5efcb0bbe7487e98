local field = require("fields.declare")
local things = require("fields.things")

---@return Field
local function help()
  return field.text({ default = "", help = "A line for designers." })
end

local property = field.record("GameProperty", {
  type = field.choice({
    options = { "number", "boolean", "text", "list", "value" },
    help = "What it holds. A `value` is any of the first three.",
  }),
  options = field.list({ of = field.text({}), help = "For text: the values that it can have, if they are few." }),
  help = help(),
}, { shorthand = "type" })

local argument = field.record("GameArgument", {
  type = field.choice({
    options = { "number", "boolean", "text", "position", "entity", "value" },
    help = "What it holds.",
  }),
  options = field.list({ of = field.text({}), help = "For text: the values that it can have, if they are few." }),
  optional = field.boolean({ default = false, help = "Whether a Method may leave it out." }),
  help = help(),
}, { shorthand = "type" })

---@param text string
---@return Field
local function pair(text)
  return field.list({ of = field.number({}), min = 2, max = 2, help = text })
end

---@return Field
local function color()
  return field.text({ optional = true, help = "As in CSS, such as `#e8a04c` or `teal`." })
end

local drawing = field.record("GameDrawing", {
  shape = field.choice({
    options = { "circle", "arrow", "square", "diamond" },
    optional = true,
    help = "Left out: an arrow for an agent, and a circle for anything else.",
  }),
  outline = field.list({
    of = pair("How far ahead and how far to the right, in radii."),
    optional = true,
    help = "The corners of your own shape, each as `{ ahead, right }` in radii. It takes the place of `shape`.",
  }),
  color = color(),
  radius_m = field.number({ default = 0.5, min = 0, max = 10000, unit = "m", help = "Its size." }),
  size_by = field.text({ optional = true, help = "A property that multiplies its area." }),
  bar = field.text({ optional = true, help = "A property, such as `hp`, that is shown as a bar while it is not full." }),
  bar_max = field.text({ optional = true, help = "The property that fills that bar. Left out: it is full at 1." }),
}, { optional = true, help = "How the editor draws it. No agent knows of this." })

local scenery = field.record("GameScenery", {
  from = pair("One corner, as `{ x, z }`."),
  to = pair("The opposite corner."),
  color = color(),
  label = field.text({ optional = true, help = "Written in its corner." }),
})

local kind = field.record("GameKind", {
  help = help(),
  draw = drawing,
  properties = field.map({ of = property, help = "What the game sends in `props`." }),
  slots = things.slots(),
  uses = things.uses(),
}, { shorthand = "help" })

local operate = field.record("GameOperate", {
  help = help(),
  args = field.map({ of = argument, help = "Its arguments." }),
}, { shorthand = "help" })

local server = field.record("GameServer", {
  command = field.list({ of = field.text({}), min = 1, help = "The program and its arguments." }),
  at_once = field.integer({
    optional = true,
    min = 1,
    max = 512,
    unit = "runs",
    help = "The most requests that it has at a time. Left out: one for each core of this machine.",
  }),
}, { optional = true, help = "A long-lived command that plays all the unattended runs, and answers in any order." })

local play = field.record("GamePlay", {
  command = field.list({
    of = field.text({}),
    min = 1,
    help = "The program and its arguments. It is started in the project's folder, without a shell.",
  }),
  timeout_s = field.number({
    default = 120,
    min = 0.1,
    max = 86400,
    unit = "s",
    help = "An unattended run that takes longer is stopped, and the search with it.",
  }),
  server = server,
}, { optional = true, help = "How tuning launches the game to play one run." })

local open_mind = field.record("GameOpenMind", {
  kind = field.text({ help = "Its planner kind, so that a mod can be checked without the mind." }),
  help = help(),
}, { shorthand = "kind" })

local mods = field.record("GameMods", {
  minds = field.map({ of = open_mind, help = "The game's own minds that a mod may change, give presets or extend." }),
  new_minds = field.boolean({ default = true, help = "Whether a mod may add minds." }),
  operates = field.list({
    of = field.text({}),
    optional = true,
    help = "The only Operates that a mod may give to a mind. Left out: all of them.",
  }),
  scripts = field.boolean({
    default = false,
    help = "Whether a mod may add and replace scripts. Every mind runs those, so this lifts the other limits.",
  }),
}, { help = "What mods may do." })

return field.record("Game", {
  kinds = field.map({ of = kind, help = "The kinds of entity." }),
  globals = field.map({ of = property, dotted = true, help = "What every agent knows, such as `match.time_left_s`." }),
  events = field.map({ of = field.text({}), help = "What can happen, each with a line of help." }),
  operates = field.map({ of = operate, help = "What an agent can ask for." }),
  signals = field.map({ of = operate, help = "What a node or a row can raise to it, with no answer." }),
  answers = field.list({
    of = field.choice({ options = { "sight", "path" } }),
    or_one = true,
    since = 2,
    help = "What its own physics and navigation can tell, as the Operates `ask_sight` and `ask_path`.",
  }),
  metrics = field.map({ of = field.text({}), help = "What the game measures about a run, each with a line of help." }),
  ids = field.map({
    of = field.map({ of = field.integer({}) }),
    help = "Names that rule tables may use for its ids, by set, such as `skill = { howl = 8200 }`.",
  }),
  play = play,
  mods = mods,
  scenery = field.list({ of = scenery, help = "Rectangles of ground that the editor draws, later ones on top." }),
}, { help = "What a game offers. Methods are checked against it, and it is the manifest for mods." })
