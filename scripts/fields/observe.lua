local field = require("fields.declare")
local shared = require("fields.shared")
local things = require("fields.things")

---@param help string
---@return Field
local function side(help)
  return field.number({ default = 0, min = -10000, max = 10000, unit = "m", help = help })
end

---@param help string
---@return Field
local function height(help)
  return field.number({ optional = true, min = -10000, max = 10000, unit = "m", since = 2, help = help })
end

local box = field.record("Box", {
  ahead_m = side("How far it reaches in front of the agent."),
  behind_m = side("How far behind. Below 0, it starts that far in front."),
  left_m = side("How far towards -z, for an agent that faces +x."),
  right_m = side("How far the other way."),
  above_m = height("How far above the agent. Left out: to any height."),
  below_m = height("How far below. Left out: to any depth."),
}, { optional = true, help = "A box that turns with the agent, in place of the range and the angle." })

local sense = field.record("Sense", {
  range_m = field.number({ default = 20, min = 0, max = 10000, unit = "m", help = "How far it reaches." }),
  angle_deg = field.number({ default = 360, min = 0, max = 360, unit = "°", help = "The view cone's full width." }),
  box = box,
  faction = field.text({
    optional = true,
    help = "It picks up only those whose `faction` property is this. `own` and `other` go by the agent's.",
  }),
  counts = field.boolean({
    default = false,
    help = "It remembers only how many it finds, for the input `sense.NAME.count`. Attention is no limit to that.",
  }),
  line_of_sight = field.boolean({ default = true, help = "Whether walls block it." }),
  attention = field.integer({
    default = 8,
    min = 1,
    max = 128,
    help = "How many things of each kind it takes in, nearest first.",
  }),
  error = field.number({
    default = 0,
    min = 0,
    max = 2,
    help = "How far `estimated` properties are misjudged at full range: 0.2 is about 20%.",
  }),
  position_error_m = field.number({
    default = 0,
    min = 0,
    max = 100,
    unit = "m",
    help = "How far positions are misjudged at full range.",
  }),
  kinds = field.list({
    of = field.name({ from = "noticed" }),
    or_one = true,
    optional = true,
    help = "The kinds that it picks up. Left out: every noticed kind.",
  }),
})

---@param declaration Field
---@param faculty string
---@return Field
local function of_faculty(faculty, declaration)
  declaration.faculty, declaration.since = faculty, 2
  return declaration
end

local noticed = field.record("NoticedKind", {
  properties = field.list({
    of = field.name({ from = "properties" }),
    or_one = true,
    optional = true,
    help = "The properties that are remembered. Left out: all that the game declares.",
  }),
  estimated = field.list({
    of = field.name({ from = "properties" }),
    or_one = true,
    help = "The properties that a sense's `error` spoils.",
  }),
  importance = field.number({ default = 0.5, min = 0, max = 10, help = "How much a memory of this kind matters." }),
  consider = shared.considerations("Scales the importance of each one.", "weigh"),
  when = of_faculty("knowledge", shared.conditions("One is noticed only while these hold of it as it really is.")),
  known = of_faculty(
    "knowledge",
    field.boolean({ optional = true, help = "The agent knows of them all from birth, and never forgets them." })
  ),
  known_when = of_faculty("knowledge", shared.conditions("Likewise, for only those of which these hold.")),
})

local heard = field.record("HeardEvent", {
  hearing_m = field.number({
    default = 0,
    min = 0,
    max = 10000,
    unit = "m",
    help = "How far away it is heard when it happens to someone else. At 0, only its target hears it.",
  }),
  reveals_source = field.boolean({ default = true, help = "Whether its source is remembered, as if seen." }),
  by_source = field.boolean({ default = false, help = "Whether the agent hears it too when it is the source." }),
  threat = field.number({
    default = 0,
    min = 0,
    max = 1e9,
    help = "The threat that its source earns for each point of its `amount`, when it happens to the agent.",
  }),
  importance = field.number({ default = 0.5, min = 0, max = 10, help = "Of its memory. At 0 it leaves none." }),
})

return field.record("ObserveMethod", {
  game = field.name({ from = "games", help = "The file in games/ that this mind is checked against." }),
  body = field.name({ from = "kinds", optional = true, help = "The agent's own kind, for checking `self.` inputs." }),
  life = field.name({
    from = "properties",
    optional = true,
    help = "A property, such as `hp`. Whatever has 0 or less of it is dead, the agent included.",
  }),
  senses = field.map({ of = sense, help = "How the agent takes the world in." }),
  kinds = field.map({
    of = noticed,
    keys = "kinds",
    help = "The kinds that it notices. `usable` stands for all others that have `uses`, and `anything`, if the game has it, for the rest.",
  }),
  events = field.map({ of = heard, keys = "events", help = "The events that it notices." }),
  meters = of_faculty(
    "meters",
    field.map({ of = require("fields.meters"), help = "Numbers that rise and fall in game time." })
  ),
  shows = of_faculty(
    "showing",
    field.map({
      of = field.record("Shown", { of = field.input({ help = "Any input." }) }, { shorthand = "of" }),
      help = "Inputs whose values are shown, in Why and by `inspect`, for an agent that is traced.",
    })
  ),
  marks = of_faculty(
    "things",
    field.map({ of = things.mark, help = "What its Acts leave on things, or it looks for." })
  ),
  offers = field.map({
    of = field.record("Offer", { slots = things.slots(), uses = things.uses() }),
    keys = "kinds",
    since = 2,
    help = "Each kind's `slots` and `uses`. The game's file fills this in, and what is written here goes on top.",
  }),
  answers = of_faculty(
    "questions",
    field.list({
      of = field.choice({ options = { "sight", "path" } }),
      or_one = true,
      help = "What it asks the game, in place of going by walls. Left out: all that the game's `answers` has.",
    })
  ),
  delay_s = field.number({
    default = 0,
    min = 0,
    max = 60,
    unit = "s",
    help = "Reaction time: how long a new memory stays out of planning.",
  }),
  forget_s = field.number({
    default = 10,
    min = 0,
    max = 86400,
    unit = "s",
    help = "How long a memory lasts without being refreshed.",
  }),
  forgets_missing = field.boolean({
    default = true,
    help = "Whether to forget at once what is dead or removed, or has been moved while the agent looked away.",
  }),
  hate_on_sight_m = field.number({
    default = 0,
    min = 0,
    max = 10000,
    unit = "m",
    help = "Anyone of another `faction` who is in sight and this near joins the threat list. At 0 nobody does.",
  }),
  threat_margin = field.number({
    default = 0.1,
    min = 0,
    max = 10,
    since = 2,
    help = "The share by which another threat must pass the top one to take its place.",
  }),
  follows_threats = field.boolean({
    default = false,
    help = "Whether it always knows where its target and those on its threat list are. The dead and the removed then leave the list.",
  }),
  notices_deaths = field.boolean({ default = false, help = "Whether its planner can ask who has died." }),
  capacity = field.integer({ default = 16, min = 1, max = 256, help = "How many memories of each kind it keeps." }),
  review_importance = field.number({ default = 1, min = 0, max = 10, help = "How much a Review's memory matters." }),
}, { help = "What the agent notices, and how well it remembers." })
