-- The fields of position queries and of routes.

local field = require("fields.declare")
local shared = require("fields.shared")

local ground = {}

---@param default number?
---@param min number
---@param help string
---@return Field
local function metres(default, min, help)
  return field.number({ default = default, optional = not default, min = min, max = 10000, unit = "m", help = help })
end

---@param help string
---@return Field
local function position(help)
  local input = field.input({ expects = "position", help = "Any input that gives a position." })
  return field.record("PositionInput", { input = input }, { shorthand = "input", optional = true, help = help })
end

---@return Field
local function height()
  local help = "The height of its points, for a middle that may be off the ground. Left out: the middle's."
  return field.number({ optional = true, min = -1e6, max = 1e6, unit = "m", help = help })
end

local ring = field.record("Ring", {
  radius_m = metres(10, 0, "Of the outermost ring."),
  points = field.integer({ default = 16, min = 1, max = 1024, help = "On each ring." }),
  rings = field.integer({ default = 1, min = 1, max = 64, help = "How many, evenly spaced." }),
  inner_m = metres(nil, 0, "Of the innermost. Left out: `radius_m` divided by `rings`."),
  height_m = height(),
}, { shorthand = "radius_m", optional = true, help = "Points on rings about `around`." })

local grid = field.record("Grid", {
  radius_m = metres(10, 0, "How far it reaches."),
  step_m = metres(2, 0.01, "Between points."),
  height_m = height(),
}, { shorthand = "radius_m", optional = true, help = "Points in rows about `around`." })

local zone = field.record("QueryZone", {
  name = field.text({ optional = true, help = "The game's name for it." }),
  input = field.input({ expects = "text", optional = true, help = "Or an input that gives that." }),
  areas = field.list({ of = field.text({}), or_one = true, help = "Only the positions in these areas of it." }),
  areas_from = field.input({ expects = "list", optional = true, help = "Or in those that this input gives." }),
  step_m = metres(nil, 0.01, "Rows of points this far apart, on the floor of its `bounds`, in place of its positions."),
}, { shorthand = "name", optional = true, help = "The positions of one of the game's zones." })

ground.query = field.record("PositionQuery", {
  around = position("The middle of `ring` and `grid`. Left out: the agent."),
  ring = ring,
  grid = grid,
  zone = zone,
  entities = field.list({
    of = field.name({ from = "noticed" }),
    or_one = true,
    help = "A point at each remembered thing of these kinds.",
  }),
  target_pos = position("What the `point.` inputs take for the target. Left out: `target.pos`."),
  when = shared.conditions("A point is ruled out unless all of these hold.", { bulk = "sift_points" }),
  consider = shared.considerations("What makes a point good. Of equals, the nearest wins.", "score_points"),
  fallback = field.name({ from = "queries", optional = true, help = "The query to use if no point is left." }),
  every_s = field.number({ default = 1, min = 0, max = 86400, unit = "s", help = "How long a choice stands." }),
  switch_margin = field.number({
    default = 0.1,
    min = 0,
    max = 1,
    help = "How much better another point must score to replace the chosen one.",
  }),
  claims = field.boolean({
    default = true,
    help = "Whether it claims the point that an Operate is given, and rules out those that others have claimed.",
  }),
  spacing_m = metres(1, 0, "A point that is nearer than this to another's claim counts as claimed."),
  batch = field.integer({
    default = 8,
    min = 1,
    max = 128,
    help = "How many points it first asks the game about. Each further batch is twice the last, up to 128.",
  }),
}, { has_points = true })

ground.route = field.record("RouteEntry", {
  route = field.record("RouteName", {
    name = field.text({ optional = true, help = "The game's name for it." }),
    input = field.input({ expects = "text", optional = true, help = "Or an input that gives that." }),
  }, { shorthand = "name", optional = true, help = "Which of the game's routes. Left out: the one of this name." }),
  way = field.choice({
    options = { "loop", "to_and_fro", "once" },
    default = "loop",
    help = "What comes after the end.",
  }),
  resume = field.choice({
    options = { "left_off", "nearest" },
    default = "left_off",
    help = "The point that it makes for after an interruption.",
  }),
}, { targetless = true })

return ground
