-- What a query's conditions and considerations can read of a point. One with `fill` is worked out by the host for all the
-- points at once. One that `is_dear` is asked only of the points that could still win.

local points = require("queries.points")
local surveys = require("queries.survey")

local survey = surveys.current()

---@type table<string, Input>
local inputs = {}

inputs["point.distance_m"] = {
  type = "number",
  params = { to = { type = "position", optional = true } },
  help = "How far the point is from `to`, or else from the agent.",
  fill = function(agent, column, _, args)
    points.fill_distances(column, args.to or agent.pos)
  end,
}

inputs["point.target_m"] = {
  type = "number",
  help = "How far it is from the target.",
  fill = function(_, column)
    points.fill_distances(column, survey.target_pos)
  end,
}

inputs["point.height_m"] = {
  type = "number",
  help = "How far it is above the agent.",
  fill = function(agent, column)
    points.fill_heights(column, agent.pos.y)
  end,
}

inputs["point.angle_deg"] = {
  type = "number",
  params = { to = { type = "position", optional = true } },
  help = "Seen from the agent, its angle off `to`, or else off straight ahead: from 0 to 180.",
  fill = function(agent, column, _, args)
    points.fill_angles(column, agent.pos, args.to and args.to - agent.pos or agent.facing)
  end,
}

inputs["point.flank_deg"] = {
  type = "number",
  help = "Seen from the target, its angle off the agent: 0 on the agent's side, and 180 beyond the target.",
  fill = function(agent, column)
    points.fill_angles(column, survey.target_pos, survey.target_pos and agent.pos - survey.target_pos)
  end,
}

inputs["point.ally_m"] = {
  type = "number",
  help = "How far it is from the nearest that the agent remembers of its own `faction`; endless if there is none.",
  fill = function(_, column)
    points.fill_nearest(column, "ally")
  end,
}

inputs["point.enemy_m"] = {
  type = "number",
  help = "Likewise, of any other faction.",
  fill = function(_, column)
    points.fill_nearest(column, "enemy")
  end,
}

inputs["point.nearest.*_m"] = {
  type = "number",
  each = "noticed",
  help = "Likewise, of this kind.",
  fill = function(_, column, kind)
    points.fill_nearest(column, "kind", kind)
  end,
}

inputs["point.is_claimed"] = {
  type = "boolean",
  help = "Whether another agent has claimed it, or a point within the query's `spacing_m`.",
  fill = function(_, column)
    points.fill_claimed(column, survey.query and survey.query.spacing_m or 0)
  end,
}

inputs["point.sees_target"] = {
  type = "boolean",
  is_dear = true,
  help = "Whether it has a line of sight to the target, by the game's answer or else by the walls.",
  read = function(agent)
    local length_m = survey.target_pos and surveys.measure(agent, "sight", survey.target_pos) or nil
    return length_m and length_m >= 0
  end,
}

inputs["point.is_reachable"] = {
  type = "boolean",
  is_dear = true,
  help = "Whether the agent can walk there, by the game's answer or else in a straight line past the walls.",
  read = function(agent)
    local length_m = surveys.measure(agent, "path", agent.pos)
    return length_m and length_m >= 0
  end,
}

inputs["point.path_m"] = {
  type = "number",
  is_dear = true,
  help = "How long that walk is; endless if there is none.",
  read = function(agent)
    local length_m = surveys.measure(agent, "path", agent.pos)
    return length_m and (length_m >= 0 and length_m or math.huge)
  end,
}

return inputs
