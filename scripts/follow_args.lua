-- The arguments of Operates under way that the agent keeps an eye on, as they were when those were asked for: positions
-- with `follow_m`, and entities other than the target.

local host = require("host")
local observer = require("observer")

local follow_args = {}

follow_args.state = {
  lists = {
    -- `operate` is an entry of operates.lua. Asking anew does not put off its time-out, which is at `until_s`.
    follow_args = {
      lane = 0,
      ticket = 0,
      operate = false,
      until_s = 0,
      argument = false,
      x = 0,
      y = 0,
      z = 0,
      entity = false,
      standing = false,
    },
  },
}

---@param agent Agent
---@param operate string
---@param ticket integer
---@param until_s number
---@param follows table<string, Follow>
function follow_args.add(agent, operate, ticket, until_s, follows)
  for argument, follow in pairs(follows) do
    local pos = follow.pos
    table.insert(agent.lists.follow_args, {
      lane = agent.act.lane,
      ticket = ticket,
      operate = operate,
      until_s = until_s,
      argument = argument,
      x = pos.x,
      y = pos.y,
      z = pos.z,
      entity = follow.entity or false,
      standing = follow.standing or false,
    })
  end
end

--- Drops those of one Operate, or of one Act.
---@param agent Agent
---@param field "ticket"|"lane"
---@param value integer
function follow_args.drop(agent, field, value)
  local all = agent.lists.follow_args
  for place = #all, 1, -1 do
    if all[place][field] == value then
      table.remove(all, place)
    end
  end
end

---@param row state.lists.follow_args
---@param follows table<string, Follow>|false
---@return boolean
function follow_args.has_moved(row, follows)
  local follow = follows and follows[row.argument]
  return follow and vector.magnitude(follow.pos - vector.create(row.x, row.y, row.z)) >= follow.follow_m or false
end

---@param follows table<string, Follow>
---@return string|false argument One that is an entity which has been removed already.
function follow_args.of_the_removed(follows)
  for argument, follow in pairs(follows) do
    if follow.standing == "removed" then
      return argument
    end
  end
  return false
end

--- Whether an entity that one of the Act's Operates was given has died, been removed or changed sides.
---@param agent Agent
---@return boolean
function follow_args.has_lost_entity(agent)
  for _, row in ipairs(agent.lists.follow_args) do
    if row.entity and row.lane == agent.act.lane then
      host.wake_at(0)
      if observer.standing(row.entity) ~= row.standing then
        return true
      end
    end
  end
  return false
end

return follow_args
