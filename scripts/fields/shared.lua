-- Fields that several Methods have in common.

local field = require("fields.declare")

local shared = {}

shared.argument = field.record("Argument", {
  input = field.input({ help = "Where the value comes from. If it is not known, the Operate or the node fails." }),
  times = field.number({ optional = true, help = "Multiplies a number." }),
  plus = field.number({ optional = true, help = "Is then added to it." }),
  scatter_m = field.number({
    optional = true,
    min = 0,
    max = 10000,
    unit = "m",
    help = "Moves a position to a random point on the ground within this distance.",
  }),
  follow_m = field.number({
    optional = true,
    min = 0.001,
    max = 10000,
    unit = "m",
    since = 2,
    help = "The Operate is asked for anew whenever this position has moved so far.",
  }),
}, { or_value = true })

---@return Field
local function input_args()
  return field.map({ of = shared.argument, optional = true, since = 2, help = "For an input that takes arguments." })
end

local operand = {
  input = field.input({ help = "The other input. If it is not known, every test but `is_not` fails." }),
  times = field.number({ optional = true, help = "Multiplies a number." }),
  plus = field.number({ optional = true, help = "Is then added to it." }),
}

--- What an input is compared with: a plain value, or another input.
---@param declare fun(declaration: Field): Field
---@param help string
---@return Field
local function test(declare, help)
  return declare({ optional = true, class = "Operand", fields = operand, help = help })
end

---@param help string
---@return Field
local function group(help)
  return field.map({ nests = true, compile = "conditions", optional = true, since = 2, help = help })
end

local condition = field.record("Condition", {
  input = field.input({
    optional = true,
    help = "What to look at. An input that is not known fails every test but `is_not`.",
  }),
  below = test(field.number, "Holds when the input is less than this."),
  at_most = test(field.number, "Holds when the input is this or less."),
  above = test(field.number, "Holds when the input is more than this."),
  at_least = test(field.number, "Holds when the input is this or more."),
  is = test(field.value, "Holds when the input equals this."),
  is_not = test(field.value, "Holds when the input is anything else."),
  has = test(field.value, "Holds when the input is a list with this in it."),
  args = input_args(),
  any = group("Holds when at least one of these does."),
  all = group("Holds when all of these do."),
  none = group("Holds when none of these does."),
})

--- Scripts get a function that says whether all hold and, if not, which does not.
---@param help string
---@param options Field? Its `targetless` and its `bulk`.
---@return Field
function shared.conditions(help, options)
  local targetless, bulk = options and options.targetless, options and options.bulk
  return field.map({ of = condition, compile = "conditions", help = help, targetless = targetless, bulk = bulk })
end

local consideration = field.record("Consideration", {
  input = field.input({ help = "What to look at. An input that is not known counts as `from`." }),
  args = input_args(),
  from = field.number({ default = 0, help = "The input that counts for nothing." }),
  to = field.number({
    default = 1,
    differs_from = "from",
    help = "The input that counts in full. It may be below `from`.",
  }),
  curve = field.name({ from = "curves", default = "linear", help = "How the values between are bent." }),
  weight = field.number({ default = 1, min = 0, max = 10, help = "Its weight in the average of the considerations." }),
  gate = field.boolean({
    default = false,
    help = "Multiplies the average instead of joining it, so that a 0 rules the choice out.",
  }),
  exponent = field.number({ default = 2, min = 0.1, max = 10, help = "For the `polynomial` curve." }),
  midpoint = field.number({ default = 0.5, min = 0, max = 1, help = "For `logistic`, `bell` and `step`." }),
  steepness = field.number({ default = 10, min = 0.1, max = 100, help = "For `logistic` and `bell`." }),
  points = field.list({
    of = field.list({ of = field.number({ min = 0, max = 1 }), min = 2, max = 2 }),
    help = "For the `points` curve, such as `{ { 0, 0 }, { 0.3, 1 }, { 1, 0.5 } }`.",
  }),
})

--- Scripts get a function that gives their weighted average, from 0 to 1. An average, unlike a product, does
--- not shrink as considerations are added.
---@param help string
---@param bulk "best_target"|"weigh"|"score_points"|nil A second function that they get, for many memories or points.
---@return Field
function shared.considerations(help, bulk)
  return field.map({ of = consideration, compile = "considerations", bulk = bulk, help = help })
end

---@param help string
---@return Field
local function lesson(help)
  local path = field.path({ tunable = true })
  return field.record("Lesson", {
    raise = field.list({ of = path, or_one = true, help = "The tunable values that go up." }),
    lower = field.list({ of = path, or_one = true, help = "The tunable values that go down." }),
  }, { help = help })
end

---@param help string
---@return Field
function shared.cooldown_s(help)
  return field.number({ optional = true, min = 0, max = 86400, unit = "s", since = 2, help = help })
end

---@param help string
---@return Field
function shared.interruptible(help)
  return field.boolean({ optional = true, since = 2, help = help })
end

---@param from Names
---@return Field
function shared.interrupted_by(from)
  local help = "The rivals that may cut it short even when it is not `interruptible`."
  return field.list({ of = field.name({ from = from }), or_one = true, since = 2, help = help })
end

shared.step = field.record("Step", {
  act = field.name({ from = "acts", help = "What to do." }),
  review = field.name({
    from = "reviews",
    optional = true,
    help = "The Review that meets the step by scoring above 0. Without one, the Act's success meets it.",
  }),
  finds_target = field.boolean({
    default = false,
    help = "On a first step: the plan may start without a target, and skips this step when it has one.",
  }),
  on_miss = lesson("What the agent learns when the Review misses."),
  on_met = lesson("What the agent learns when the Review is met."),
})

return shared
