-- The inputs that a graph's Methods can name, besides those of scripts/inputs.lua.

local board = require("board")
local direction = require("graph.direction")
local notes = require("graph.notes")
local params = require("graph.params")
local points = require("queries.points")
local surveys = require("queries.survey")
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

inputs["order.zone"] = input("text", "That order's `zone`.", function(_, method)
  local order = direction.order(method)
  return order and order.zone
end, true)

inputs["order.areas"] = input("list", "And its `areas`.", function(_, method)
  local order = direction.order(method)
  local areas = order and order.areas
  return type(areas) == "string" and { areas } or areas
end, true)

inputs["point.off_range_m"] = {
  type = "number",
  help = "How far a point is off the `range_m` of the `firing_position` node that is choosing.",
  fill = function(_, column)
    local survey = surveys.current()
    local range_m = survey.asker and survey.asker.range_m
    points.fill_distances(column, range_m and survey.target_pos, range_m or 0)
  end,
}

inputs["point.has_wanted_sight"] = {
  type = "boolean",
  is_dear = true,
  help = "Whether it sees the target or, if that node wants `cover`, does not. It is true with no target.",
  read = function(agent)
    local survey = surveys.current()
    if not survey.target_pos then
      return true
    end
    local length_m = surveys.measure(agent, "sight", survey.target_pos)
    return length_m and (length_m < 0) == (survey.asker and survey.asker.cover == true)
  end,
}

inputs["state.*"] = input(
  "text",
  "The state that this node is in, or was in when it last ran.",
  function(agent, _, name)
    return notes.get(agent, name, false, "state")
  end,
  true
)
inputs["state.*"].each, inputs["state.*"].options_at = "state_nodes", "plan.nodes.*.children"

inputs["state.*.elapsed_s"] = input("number", "How long it has been in that.", function(agent, _, name)
  local at_s = notes.get(agent, name, false, "state_at_s")
  return at_s and agent.now_s - at_s
end)
inputs["state.*.elapsed_s"].each = "state_nodes"

for _, name in ipairs({
  "order.zone",
  "order.areas",
  "point.off_range_m",
  "point.has_wanted_sight",
  "state.*",
  "state.*.elapsed_s",
}) do
  inputs[name].since = 2
end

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
