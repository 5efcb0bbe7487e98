local field = require("fields.declare")

---@param help string
---@param optional boolean?
---@return Field
local function id(help, optional)
  return field.value({ optional = optional, help = help })
end

---@param help string
---@return Field
local function ids(help)
  return field.list({ of = field.value({}), optional = true, help = help })
end

---@param help string
---@param required boolean?
---@return Field
local function position(help, required)
  return field.list({ of = field.number({}), min = 3, max = 3, optional = not required, unit = "m", help = help })
end

---@param help string
---@return Field
local function name(help)
  return field.text({ optional = true, help = help })
end

---@param help string
---@return Field
local function named(help)
  return field.map({ of = field.data({}), dotted = true, help = help })
end

---@param default number?
---@param most number
---@param help string
---@return Field
local function seconds(default, most, help)
  return field.number({ default = default, min = 0, max = most, unit = "s", help = help })
end

local LONGEST_S, LATEST_S = 600, 3e9

---@return Field
local function entity()
  return field.record("ScenarioEntity", {
    id = id('Any whole number. One above 2^53 is written as text after a `#`, as in `"#18446744073709551615"`.'),
    kind = field.name({ from = "kinds", optional = true, help = "What it is." }),
    mind = name("Makes it an agent."),
    preset = field.list({ of = field.text({}), or_one = true, optional = true, help = "Later ones win." }),
    values = field.map({
      of = field.data({}),
      dotted = true,
      optional = true,
      help = "Its own Method values, by PATH.",
    }),
    pos = position("Where it is. Left out: at the origin."),
    facing = position("Left out: along +x."),
    home = position("Left out: where it is."),
    alive = field.boolean({ optional = true, help = "Left out: it lives." }),
    props = field.map({ of = field.data({}), keys = "properties", help = "Its properties." }),
    sees = ids("The entities that it has a clear line to, in place of the test against walls."),
    path_m = field.map({
      of = field.number({ min = 0 }),
      optional = true,
      help = 'How far it must walk, as `["7"] = 12`.',
    }),
  })
end

--- Adds the keys of a frame to a record's own.
---@param fields table<string, Field>
---@return table<string, Field>
local function with_world(fields)
  fields.entities = field.list({ of = entity(), help = "As a frame's `set`." })
  fields.globals = named("As in a frame.")
  fields.events =
    field.list({ of = field.data({}), help = 'As in a frame: `{ name = "hit", target = 1, amount = 10 }`.' })
  fields.walls = field.list({ of = field.data({}), optional = true, help = "As in a frame." })
  fields.zones = field.list({ of = field.data({}), optional = true, help = "As in a frame." })
  fields.routes = named("As in a frame.")
  fields.squads = field.list({ of = field.data({}), help = "As in a frame." })
  fields.orders = named("As in a frame.")
  return fields
end

---@return Field
local function row()
  return named("")
end

---@return Field
local function mindset()
  return field.record("ScenarioMindset", {
    plan = field.value({ optional = true, help = "The Plan that it holds." }),
    target = id("That Plan's target, which it then remembers.", true),
    act = name("The Act that is running."),
    memory = field.list({
      of = row(),
      help = "`{ id = 7, age_s = 3 }` is a true memory of an entity, but for the fields given. With a `kind`, it has only "
        .. 'those. A Review is `{ kind = "review", name = "landed", score = 1 }`.',
    }),
    threats = field.list({
      of = field.record(
        "ScenarioThreat",
        { id = id("Whose."), amount = field.number({ min = 0, help = "How much." }) }
      ),
      help = "Its threat list.",
    }),
    state = named(
      'The scripts\' state fields, such as `["vars.boost"] = 0.5`. A memory is `{ entity = 7 }`, and infinity `{ endless = 1 }`.'
    ),
    lists = field.map({ of = field.list({ of = row() }), help = "The rows of the scripts' lists, such as `timers`." }),
    operates = field.list({
      of = field.record("ScenarioOperate", {
        name = field.text({ help = "The game's name for it." }),
        ticket = field.integer({ min = 0, max = 2 ^ 53, help = "What `act.waiting_for` knows it by." }),
        lane = field.integer({ default = 0, min = 0, max = 1e9, help = "That of its Act: 0 for the main one." }),
        outcome = name("How it has just ended. Left out: it is under way."),
        result = field.data({ optional = true, help = "What came of it." }),
      }),
      help = "What it has asked the game for.",
    }),
    heard = field.list({
      of = field.record("ScenarioHeard", {
        event = field.data({ help = "As in a frame." }),
        ago_s = seconds(0, LATEST_S, "How long it has waited."),
      }),
      help = "Events that have reached it already.",
    }),
    deaths = field.list({ of = field.value({}), help = "The entities that have died since its last think." }),
    learned = field.map({ of = field.number({}), dotted = true, help = "What it has learned: an offset by PATH." }),
    styles = field.list({ of = field.text({}), help = "The styles that it wears." }),
    shared = named("The values that agents share, by a key such as `squad red/alarm`."),
    claims = field.map({
      of = field.record("ScenarioClaim", { holder = id("Who has it."), since_s = seconds(0, LATEST_S, "Since when.") }),
      dotted = true,
      help = "The locks and firing positions that are taken.",
    }),
    ordered_at_s = seconds(0, LATEST_S, "When its squad was given its order."),
    data = field.data({ optional = true, help = "Its `agent.data`." }),
    since_s = seconds(0, LATEST_S, "The time since its last think."),
    dozed = field.integer({ default = 0, min = 0, max = 4e9, help = "How many thinks it has skipped since." }),
    luck = id("The state of its random stream, in place of the one that `seed` gives.", true),
  }, { help = "What the agent has in mind already. Left out: it is newborn." })
end

---@return table<string, Field>
local function decision()
  return {
    plan = field.value({ optional = true, help = "A plan, an aggro state, a rule's unit or a graph's node." }),
    target = id("The Plan's target, or that of an Act which it starts. `false` for none.", true),
    act = name("An Act that it starts or is running."),
    operate = field.name({ from = "requests", optional = true, help = "An Operate that it asks the game for." }),
  }
end

local fields = with_world({
  about = field.text({ default = "", help = "What should happen, and why, in a line." }),
  agent = id("Whose decision it is about. Left out: the first entity that has a mind.", true),
  seed = field.integer({ default = 1, min = 0, max = 2 ^ 53, help = "For the agents' luck." }),
  time_s = seconds(0, LATEST_S, "The game time at which it begins."),
})
fields.mindset = mindset()
fields.later = field.list({
  of = field.record(
    "ScenarioStep",
    with_world({
      after_s = seconds(nil, LONGEST_S, "The time since the step before."),
      done = field.map({
        of = field.boolean({}),
        keys = "requests",
        help = "Ends the agent's Operates: `true` if they worked.",
      }),
      remove = field.list({ of = field.value({}), help = "The entities that are gone." }),
    })
  ),
  help = "What happens next. The agent is judged from the last of these on.",
})
fields.expect =
  field.record("ScenarioDecision", decision(), { optional = true, help = "All of this must hold on some tick." })
fields.never =
  field.record("ScenarioDecision", decision(), { optional = true, help = "All of this must hold on no tick." })
fields.within_s = seconds(1, LONGEST_S, "How long it is watched. At 0 it gets one tick.")

return field.record(
  "Scenario",
  fields,
  { help = "A moment, and what an agent must decide in it. `hotwit test` runs it." }
)
