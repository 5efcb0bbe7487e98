local field = require("fields.declare")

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
  death_act = field.name({ from = "acts", optional = true, help = "The Act to run on dying." }),
}, { help = "How the agent chooses what to pursue." })
