-- The actions of a rule table. A project adds its own in scripts/add/rules/actions.lua.
-- One with `act` starts that Act, whose Operate gets its parameters. One with `perform` changes the monster itself.

local aggro = require("aggro")
local host = require("host")
local operator = require("operator")
local params = require("rules.params")
local targets = require("rules.targets")
local threat_list = require("threat_list")
local units = require("rules.units")

---@type table<string, ActionDefinition>
local actions = {}

---@type table<integer, TargetType>
local target_types = {}
for _, target_type in pairs(targets) do
  target_types[target_type.id] = target_type
end

---@type Pick
local function pick(agent, p, book, method, methods)
  return target_types[p.target_type].pick(agent, p, book, method, methods)
end

---@param agent Agent
---@return Memory|"self"|nil
local function its_target(agent)
  return agent.vars.target or threat_list.top(agent)
end

actions.cast = {
  id = 1,
  params = {
    params.id("skill"),
    { name = "level", type = "count" },
    params.target_type,
    { name = "gap_ms", type = "ms", optional = true, default = 0, says = ", {} apart" },
    { name = "count", type = "count", optional = true, default = 1, says = ", {} times" },
    { name = "queued", type = "code", of = "queued", optional = true, default = 1, says = ", {}" },
    { name = "box", type = "box", optional = true, says = ", if in {}" },
  },
  says = "cast {skill} level {level} at {target_type}",
  act = "cast",
  arguments = { "skill", "level" },
  aim = pick,
}

actions.say = { id = 2, params = { params.id("line") }, says = "say line {line}", act = "say" }

actions.move = {
  id = 3,
  params = {
    params.id("type", "move"),
    { name = "duration_ms", type = "ms", optional = true, says = " for {}" },
    { name = "loops", type = "count", optional = true, says = ", {} times" },
    { name = "gap_ms", type = "ms", optional = true, says = ", {} apart" },
  },
  says = "move as {type}",
  act = "move",
  moves = true,
  aim = its_target,
}

actions.animate = { id = 4, params = { params.id("id", "animation") }, says = "play animation {id}", act = "animate" }

actions.emote = { id = 5, params = { params.id("id", "emote") }, says = "show emote {id}", act = "emote" }

actions.set_target = {
  id = 6,
  params = { params.target_type },
  says = "target {target_type}",
  perform = function(agent, p, book, method, methods)
    agent.vars.target = pick(agent, p, book, method, methods) or false
  end,
}

actions.clear_hate = {
  id = 7,
  says = "clear its hate list",
  perform = function()
    aggro.clear_threats()
  end,
}

actions.die = { id = 8, says = "die", act = "die", is_final = true }

actions.vanish = { id = 9, says = "vanish", act = "vanish", is_final = true }

actions.chat = { id = 10, params = { params.id("line") }, says = "say line {line} in the chat", act = "chat" }

actions.switch_on = {
  id = 11,
  params = { params.label },
  says = "switch on {label}",
  switches = true,
  perform = function(agent, p, book)
    units.switch(agent, book, p.label, true)
  end,
}

actions.switch_off = {
  id = 12,
  params = { params.label },
  says = "switch off {label}",
  switches = false,
  perform = function(agent, p, book)
    units.switch(agent, book, p.label, false)
  end,
}

local arguments = { name = "args", type = "arguments", optional = true, default = {}, says = " with {}" }

actions.operate = {
  since = 2,
  params = { { name = "operate", type = "operate" }, arguments },
  says = "ask for {operate}",
  aim = its_target,
}

actions.signal = {
  since = 2,
  params = { { name = "signal", type = "signal" }, arguments },
  says = "raise {signal}",
  perform = function(agent, p, _, method, _, action)
    local target, asked = its_target(agent), host.begin_asking()
    local args, lacking = method.formulas[action.formula](agent, type(target) == "table" and target, p.args)
    if lacking then
      operator.trace_lack(p.signal, asked)
    else
      host.raise(p.signal, args)
    end
  end,
}

return actions
