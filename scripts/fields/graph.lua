-- What the graph planner adds to a PlanMethod.

local field = require("fields.declare")
local node = require("fields.node")
local shared = require("fields.shared")

---@param from Names
---@param help string
---@return Field
local function names(from, help)
  return field.list({ of = field.name({ from = from }), or_one = true, help = help })
end

---@return Field
local function scope()
  return field.choice({
    options = { "agent", "squad", "zone", "global" },
    default = "agent",
    help = "Who shares it. An agent that is in no squad or zone has its own.",
  })
end

local param = field.record("Parameter", {
  type = field.choice({ options = { "number", "boolean", "text", "position", "entity" }, help = "What it holds." }),
  value = field.value({ optional = true, help = "What it is until something else gives it one." }),
  scope = scope(),
  property = field.text({
    optional = true,
    help = "The entity's property that it is bound to. Left out: of its own name.",
  }),
  help = field.text({ optional = true, help = "For people." }),
}, { shorthand = "type" })

local stimulus = field.record("Stimulus", {
  event = field.name({ from = "heard", help = "What sets it off. Its behaviour is about the event's source." }),
  node = field.name({ from = "nodes", optional = true, help = "The behaviour. Left out: the node of its own name." }),
  into = node.into(),
  before = node.before(),
  lasts_s = node.lasts_s(),
})

local skew = field.record("Skew", {
  path = field.path({ help = "Any number of the mind." }),
  times = field.number({ default = 1, help = "Multiplies it." }),
  plus = field.number({ default = 0, help = "Is then added. The result is kept within the field's range." }),
})

local style = field.record("Style", {
  allow = names("nodes", "Nodes that it allows, though an earlier style or their own `allowed` does not."),
  forbid = names("nodes", "Nodes that it forbids."),
  skew = field.map({ of = skew, help = "The values that it changes." }),
})

local trigger = field.record("Trigger", {
  losses = field.number({ optional = true, min = 0, max = 1, help = "This share of the squad is dead or removed." }),
  sighted = field.boolean({ optional = true, help = "A member has sensed an `enemy` under this order." }),
  calm_s = field.number({ optional = true, min = 0, max = 86400, unit = "s", help = "None has for this long." }),
  after_s = field.number({ optional = true, min = 0, max = 86400, unit = "s", help = "The order has stood this long." }),
  tag = field.name({ from = "tags", optional = true, help = "A member has this tag." }),
})

local order = field.record("Order", {
  zone = field.text({ optional = true, help = "The game's zone whose firing positions the squad may use." }),
  areas = field.list({ of = field.text({}), or_one = true, help = "Only those in these areas of it." }),
  style = field.name({ from = "styles", optional = true, help = "What its members wear." }),
  hold_fire = field.boolean({ default = false, help = "For the input `order.hold_fire`." }),
  stealth = field.boolean({ default = false, help = "For `order.stealth`." }),
  vehicles = field.boolean({ default = false, help = "For `order.vehicles`." }),
  next = field.map({
    of = trigger,
    keys = "orders",
    help = "The orders that may follow, each when all of its trigger holds. Of several, the first by name wins.",
  }),
})

local tag = field.record("Tag", {
  when = shared.conditions(
    "It is set while these hold. With none, while the entity's `tags` list has it.",
    { targetless = true }
  ),
})
local fact =
  field.record("Fact", { when = shared.conditions("It is true while these hold. With none, once a step gives it.") })

local fields = {
  root = field.name({ from = "nodes", default = "root", help = "Where every think begins. Any node can be it." }),
  nodes = field.map({ of = node.record, help = "The behaviours. One may hang in several places." }),
  include = field.list({
    of = field.text({}),
    or_one = true,
    help = "Minds whose nodes, parameters, tags, facts, locks, Acts and Operates it has too, under its own.",
  }),
  params = field.map({ of = param, help = "The blackboard. Methods read one as `params.NAME`." }),
  tags = field.map({ of = tag, help = "States that lock whole branches, before any condition is read." }),
  facts = field.map({ of = fact, help = "What goal nodes reason about." }),
  locks = field.map({ of = field.record("Lock", { scope = scope() }), help = "What keeps branches apart." }),
  stimuli = field.map({ of = stimulus, help = "Behaviours that events insert for a moment." }),
  custom = field.map({
    of = field.record("Place", { into = node.into(), before = node.before() }),
    keys = "nodes",
    help = "Nodes that are inserted at load. A character's preset adds its own here.",
  }),
  styles = field.map({ of = style, help = "What allows or forbids nodes, and skews values." }),
  style = names("styles", "The character's own styles. Those of its order, its seat and its zone go on top."),
  seats = field.map({
    of = field.name({ from = "styles" }),
    help = "A style for each value of the entity's `seat` property.",
  }),
  orders = field.map({ of = order, help = "What squads can be told to do." }),
  enemy = names("noticed", "The kinds that count for `enemy.age_s`, and for an order's triggers."),
  resistance = field.number({
    default = 0,
    min = 0,
    max = 1000,
    help = "A zone acts on it only if stronger than this.",
  }),
  supports = field.list({
    of = field.name({ from = "requests" }),
    optional = true,
    help = "The Operates that it can do, unless the entity has a `supports` list. Left out: all.",
  }),
  expect = field.list({
    of = shared.step,
    help = "The Reviews that it expects of its Acts, and what to learn from them.",
  }),
}

-- The host adds a field for each other planner kind, which holds the guests of that kind.
return fields
