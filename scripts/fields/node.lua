-- The fields of a graph's node.

local field = require("fields.declare")
local shared = require("fields.shared")

local node = {}

---@param definitions table<string, any>
---@param help string
---@return Field
local function one_of(definitions, help)
  local options = {}
  for name in pairs(definitions) do
    options[#options + 1] = name ~= "stimulus" and name or nil
  end
  return field.choice({ options = options, optional = true, help = help })
end

---@param from Names
---@param help string
---@return Field
local function name(from, help)
  return field.name({ from = from, optional = true, help = help })
end

---@param from Names
---@param help string
---@return Field
local function names(from, help)
  return field.list({ of = field.name({ from = from }), or_one = true, help = help })
end

---@param help string
---@return Field
local function seconds(help)
  return field.number({ optional = true, min = 0, max = 86400, unit = "s", help = help })
end

---@param help string
---@return Field
local function flag(help)
  return field.boolean({ optional = true, help = help })
end

---@param options string[]
---@param help string
---@return Field
local function choice(options, help)
  return field.choice({ options = options, optional = true, help = help })
end

---@param help string
---@return Field
local function facts(help)
  return field.map({ of = field.boolean({}), keys = "facts", help = help })
end

---@return Field
function node.into()
  return field.name({ from = "nodes", help = "The node among whose children it goes." })
end

---@return Field
function node.before()
  return name("nodes", "The child that it goes in front of. Left out: all of them.")
end

---@return Field
function node.lasts_s()
  return field.number({ default = 2, min = 0, max = 3600, unit = "s", help = "How long it waits to be chosen." })
end

local role = field.record("Role", {
  node = field.name({ from = "nodes", help = "Its part." }),
  when = shared.conditions("Who may take it."),
  optional = field.boolean({ default = false, help = "Whether the others begin, and go on, without it." }),
}, { shorthand = "node" })

local transition = field.record("Transition", {
  from = names("nodes", "The states that it leads from. Left out: all but `to`."),
  to = name("nodes", "The state that it leads to."),
  ends = choice({ "success", "failure" }, "Or it ends the whole node so, which then begins at its first state."),
  when = shared.conditions("It fires only while these hold."),
  event = name("heard", "And only on hearing this."),
  outcome = choice({ "success", "failure", "any" }, "And only when the state's node has ended so."),
  after_s = seconds("And only after this long in the state."),
  urgent = flag("It does not wait for the state's `least_s`."),
  priority = field.number({
    default = 0,
    help = "Of several that could fire, the highest does, and then the first by name.",
  }),
})

node.record = field.record("Node", {
  type = one_of(require("graph.types"), "Left out: as its other fields imply, and `prioritized` if it has children."),
  note = field.text({ optional = true, help = "For people." }),
  children = names("nodes", "In order."),

  act = name("acts", "A leaf that runs this Act."),
  operate = name("requests", "A leaf that asks the game for this Operate, with `args`."),
  task = one_of(require("graph.tasks"), "A leaf that runs this entry of scripts/graph/tasks.lua, with `args`."),
  raise = name("signals", "A leaf that raises this signal to the game, with `args`."),
  set = name("params", "A leaf that sets this parameter to the argument `to`."),
  wait_s = seconds("A leaf that waits this long."),
  wait_for = name("heard", "A leaf that waits for this event."),
  planner = field.text({ optional = true, help = "A leaf that runs this guest, such as an entry of `utility`." }),
  subgraph = name("nodes", "Runs this node, with `args` as its parameters."),
  call = field.input({ optional = true, help = "Likewise, for the node whose name this input gives." }),
  impulse = name("nodes", "Refers to this behaviour, as `mode` says."),
  args = field.map({ of = shared.argument, compile = "arguments", optional = true, help = "Plain values, or inputs." }),

  tags = names("tags", "It runs only while all of these are set."),
  unless_tags = names("tags", "And none of these."),
  allowed = flag("False: only while a style allows it."),
  about = name("noticed", "It needs a target of this kind. Its descendants have that target too."),
  suits = shared.conditions("A memory can be its target only while these hold for it."),
  prefer = shared.considerations("Which is best. With none, the first to come to mind."),
  when = shared.conditions("It runs only while these hold."),
  tests = field.map({
    of = field.map({ of = shared.argument }),
    compile = "tests",
    help = "And the input `test.NAME` is true for each of these names, with these arguments.",
  }),
  enter_when = shared.conditions("It starts only if these hold."),
  cooldown_s = seconds("After it ends in any way, it cannot start for this long."),
  avoid_failed_s = seconds("After failing with a target, it leaves that one alone for this long."),
  timeout_s = seconds("It fails after this long."),
  lock = name("locks", "It holds this lock while it runs."),
  if_locked = choice({ "fail", "succeed", "wait" }, "What it does if another has that. Left out: `fail`."),
  interruptible = shared.interruptible("False: once started, it runs until it ends or loses its target."),
  interrupted_by = shared.interrupted_by("nodes"),
  optional = field.boolean({ optional = true, since = 2, help = "Its failure does not fail its parent." }),
  resume = flag("After an interruption, it goes on from where it was."),

  weight = field.number({
    optional = true,
    min = 0,
    max = 1000,
    help = "To a `probabilistic` or `scored` parent. Left out: 1.",
  }),
  consider = shared.considerations("Its score, to a `scored` parent."),
  least_s = field.number({
    optional = true,
    min = 0,
    max = 86400,
    unit = "s",
    since = 2,
    help = "To a `states` parent: the least time in this state.",
  }),
  needs = facts("To a `goal` parent: what must be so before it."),
  gives = facts("And what is so after it."),
  cost = field.number({ optional = true, min = 0, max = 1e6, help = "And what it costs. Left out: 1." }),

  mode = choice({ "run", "redirect", "effect" }, "For an impulse. Left out: `run`."),
  log = field.text({ optional = true, help = "A line for the trace, as a side effect." }),
  memory = flag("False: a `sequence` or a `selector` begins at its first child on every think."),
  ends_on = choice({ "failure", "success", "first" }, "Which child's end is a `parallel` node's. Left out: `failure`."),
  times = field.integer({
    optional = true,
    min = 1,
    max = 1e9,
    help = "For `repeat` and `retry`. Left out: without end.",
  }),
  bonus = field.number({
    optional = true,
    min = 0,
    max = 1,
    help = "What `scored` adds for the running child. Left out: 0.1.",
  }),
  look_depth = field.integer({ optional = true, min = 0, max = 8, help = "How far below its children `scored` looks." }),
  chooser = one_of(require("graph.choosers"), "The entry of scripts/graph/choosers.lua that a `custom` node asks."),
  goal = facts("What a `goal` node is to make so."),
  depth = field.integer({ optional = true, min = 1, max = 16, help = "Its longest chain. Left out: 4." }),
  range_m = field.number({
    optional = true,
    min = 0,
    max = 10000,
    unit = "m",
    help = "From a `firing_position` to its target.",
  }),
  cover = flag("It is to be out of the target's sight, and not in it."),
  transitions = field.map({ of = transition, since = 2, help = "Between the children of a `states` node." }),
  roles = field.map({ of = role, help = "The parts of a `joint` behaviour." }),
  starts_when = shared.conditions("Who may start one. Others only join."),
  invites = field.record("Invitation", { into = node.into(), before = node.before(), lasts_s = node.lasts_s() }, {
    optional = true,
    help = "Where it is inserted for the rest of the squad. Left out: it is an offer, for whoever comes upon it.",
  }),
  gather_s = seconds("How long it waits for its roles to be filled. Left out: 5."),
})

return node
