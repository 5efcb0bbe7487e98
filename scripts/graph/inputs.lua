-- The inputs that a graph's Methods can name, besides those of scripts/inputs.lua.

local board = require("board")
local direction = require("graph.direction")
local params = require("graph.params")
local tests = require("graph.tests")

---@type table<string, Input>
local inputs = {}

---@param type string
---@param help string
---@param read fun(agent: Agent, method: live.GraphPlanMethod, each: string): any
---@param steady boolean?
---@return Input
local function input(type, help, read, steady)
  return {
    type = type,
    help = help,
    steady = steady,
    read = function(agent, _, each, methods)
      return read(agent, methods.plan --[[@as live.GraphPlanMethod]], each)
    end,
  }
end

inputs["params.*"] = input(
  "number",
  "A parameter's value, of whatever type it is declared with.",
  function(agent, method, name)
    return params.read(agent, name, method)
  end,
  true
)
inputs["params.*"].each = "params"

inputs["enemy.age_s"] =
  input("number", "How long since a living `enemy` was sensed; endless if none is remembered.", direction.enemy_age_s)

inputs["position.pos"] = input("position", "The firing position that it holds.", function(agent)
  return params.kept(agent, "firing position", "position")
end)

inputs["position.distance_m"] = input("number", "How far it is from that.", function(agent)
  local pos = params.kept(agent, "firing position", "position")
  return pos and vector.magnitude(pos - agent.pos)
end)

inputs["order.name"] = input("text", "Its squad's order.", function()
  local squad = board.squad()
  return squad and squad.order
end, true)

for _, rule in ipairs({ "hold_fire", "stealth", "vehicles" }) do
  inputs["order." .. rule] = input(
    "boolean",
    "One of that order's rules of engagement. False without an order.",
    function(_, method)
      local order = direction.order(method)
      return order ~= nil and order[rule] == true
    end,
    true
  )
end

inputs["squad.losses"] = input("number", "The share of its squad that is dead or removed.", function()
  local squad = board.squad()
  return squad and 1 - squad.alive / squad.size
end, true)

inputs["zone.name"] = input("text", "The zone that it is in.", function()
  local zone = board.zone_here()
  return zone and zone.name
end, true)

local NO_ARGUMENTS = table.freeze({})

for name, test in pairs(tests) do
  inputs["test." .. name] = {
    type = "boolean",
    help = test.help,
    params = test.params,
    steady = test.steady,
    read = function(agent, target, _, _, p)
      return test.holds(agent, p or NO_ARGUMENTS, target or false) and true or false
    end,
  }
end

return inputs
