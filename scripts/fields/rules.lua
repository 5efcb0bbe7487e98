-- What the rules planner adds to a PlanMethod.

local field = require("fields.declare")
local shared = require("fields.shared")

local MONTH_MS = 30 * 86400 * 1000

---@param help string
---@return Field
local function cell(help)
  return field.value({ optional = true, help = help })
end

local row = field.record("Row", {
  unit = cell("Its id. No other row may have it."),
  monster = cell("It is for the agents whose `monster` property is this."),
  name = cell("The monster's name, for people."),
  note = cell("For people."),
  label = cell("What actions switch it by. Rows may share one."),
  active = cell("Whether it is on at birth. Left out: it is."),
  conditions = cell("Such as `{14}&{hp_percent,<,30}`."),
  actions = cell("Such as `{11,0,1}&{say,500,7}`."),
  interval = cell("The least milliseconds between firings, a range such as `3000~5000`, `once` or `once_per_fight`."),
  first_wait = cell("The milliseconds, or a range of them, before its first firing."),
  priority = cell("Higher goes first."),
  chance = cell("In percent."),
})

---@param help string
---@return Field
local function milliseconds(help)
  return field.number({ optional = true, min = 0, max = MONTH_MS, unit = "ms", help = help })
end

local unit = field.record("Unit", {
  interval_ms = milliseconds("The least time between firings. Left out, each of these is as the row has it."),
  spread_ms = milliseconds("Up to this much is added to each interval, at random."),
  once = field.boolean({ optional = true, help = "It fires at most once in a life." }),
  once_per_fight = field.boolean({ optional = true, help = "It fires at most once in each fight." }),
  first_wait_ms = milliseconds("The least time from when its conditions first hold to its first firing."),
  first_spread_ms = milliseconds("Up to this much is added to that, at random."),
  priority = field.number({ optional = true, min = -1e9, max = 1e9, help = "Higher goes first." }),
  chance = field.number({ optional = true, min = 0, max = 100, unit = "%", help = "That it fires when it holds." }),
})

return {
  table = field.text({ optional = true, help = "A .csv, .tsv or .xlsx file in the mind's folder." }),
  encoding = field.text({
    default = "utf-8",
    help = "Of a .csv or .tsv file without a byte-order mark, such as `gbk`.",
  }),
  sheet = field.text({ optional = true, help = "Which sheet of a workbook, if several have rules." }),
  rows = field.list({ of = row, help = "Rows that are written here. They come after the file's." }),
  metres_per_unit = field.number({ default = 1, min = 0.0001, max = 1000, unit = "m", help = "What a box's 1 is." }),
  reach_m = field.number({
    default = 30,
    min = 0,
    max = 10000,
    unit = "m",
    help = "How far it looks for an enemy or an ally to target, unless one of its boxes is larger.",
  }),
  move_while_busy = field.boolean({
    default = false,
    help = "Whether units that only move go on while the run list has work.",
  }),
  hit = field.name({ from = "heard", optional = true, help = "The event that conditions on hits go by." }),
  units = field.map({ of = unit, help = "Values that take the place of a row's, by its unit's id." }),
  expect = field.list({
    of = shared.step,
    help = "The Reviews that it expects of its Acts, and what to learn from them.",
  }),
}
