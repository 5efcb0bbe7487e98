local field = require("fields.declare")
local ground = require("fields.ground")

local far = field.record("Far", {
  from = field.list({ of = field.name({ from = "noticed" }), or_one = true, min = 1, help = "The kinds that matter." }),
  beyond_m = field.number({ default = 50, min = 0, max = 10000, unit = "m", help = "How far off they must all be." }),
  think_interval_s = field.number({ default = 2, min = 0, max = 3600, unit = "s", help = "The time between thinks." }),
}, { optional = true, help = "Slower thinking, while nothing of some kinds is near. Walls do not count." })

-- Each planner kind adds its own fields to these.
return field.record("PlanMethod", {
  kind = field.name({ from = "planners", help = "The planner: a file in scripts/planners/." }),
  think_interval_s = field.number({
    default = 0.25,
    min = 0,
    max = 3600,
    unit = "s",
    help = "The time between thinks. At 0 the agent thinks on every frame.",
  }),
  far = far,
  tries = field.integer({
    default = 8,
    min = 1,
    max = 1e9,
    since = 2,
    help = "After failing this often in a row, a piece of work is left alone for longer and longer.",
  }),
  flee_m = field.number({
    default = 10,
    min = 0,
    max = 10000,
    unit = "m",
    since = 2,
    help = "How far off the input `target.away` is.",
  }),
  queries = field.map({
    of = ground.query,
    faculty = "queries",
    since = 2,
    help = "Ways of choosing a place. Methods read one as `query.NAME.pos`.",
  }),
  routes = field.map({
    of = ground.route,
    faculty = "routes",
    since = 2,
    help = "Ways of following the game's routes. Methods read one as `route.NAME.pos`.",
  }),
  death_act = field.name({ from = "acts", optional = true, targetless = true, help = "The Act to run on dying." }),
}, { help = "How the agent chooses what to pursue." })
