-- Parameters, which others call a blackboard. The first of these that has one gives its value: a calling node's `args`,
-- the zone, what was last written, the entity's property, and the declaration.

local board = require("board")
local direction = require("graph.direction")
local observer = require("observer")
local stack = require("graph.stack")
local thinks = require("graph.thinks")

local params = {}

local think = thinks.current()

--- Lets the nodes under a call see its `args`. The caller then calls `leave` with the scope from before.
---@param agent Agent
---@param def live.Node
---@param target Memory|false
function params.enter(agent, def, target)
  if def.args and (def.subgraph or def.call) then
    think.scope, think.serial = { args = def.args(agent, target), outer = think.scope }, think.serial + 1
  end
end

---@param outer Scope|false
function params.leave(outer)
  if think.scope ~= outer then
    think.scope, think.serial = outer, think.serial + 1
  end
end

--- Between thinks, an Act's inputs see the `args` of the calls above its node.
---@param agent Agent
---@param method live.GraphPlanMethod
local function enter_calls_above_act(agent, method)
  local frames = agent.lists.stack
  think.scope, agent.plan.is_thinking = false, true
  for _, own in ipairs(frames) do
    if own.node == agent.act.node and own.count == agent.act.lane + 1 then
      for _, frame in ipairs(frames) do
        local def = stack.is_under(frames, own, frame) and method.nodes[stack.name_of(frame.node)]
        if def then
          params.enter(agent, def, frame.target)
        end
      end
    end
  end
  agent.plan.is_thinking = false
end

---@param agent Agent
---@param name string
---@return state.lists.params?
---@return integer? place
local function row_of(agent, name)
  for place, row in ipairs(agent.lists.params) do
    if row.param == name then
      return row, place
    end
  end
  return nil
end

local LUA_TYPES = { number = "number", boolean = "boolean", text = "string" }

--- A value from outside as a parameter of this type would have it, or nothing if it cannot be one.
---@param value any
---@param sort string
---@return any
local function as_typed(value, sort)
  if sort == "position" then
    return type(value) == "vector" and value
      or type(value) == "table" and #value == 3 and vector.create(unpack(value))
      or nil
  elseif sort == "entity" then
    local is_id = type(value) == "number" or type(value) == "string"
    return is_id and observer.hear_of(value) or type(value) == "table" and value.kind and value or nil
  elseif type(value) == LUA_TYPES[sort] then
    return value
  end
  return nil
end

--- What the agent itself has kept. After a swap of minds, a parameter of another type is not the same one.
---@param agent Agent
---@param name string
---@param sort string
---@return any
function params.kept(agent, name, sort)
  local row = row_of(agent, name)
  if not row or row.type ~= sort then
    return nil
  end
  return as_typed(sort == "position" and vector.create(row.x, row.y, row.z) or row.value, sort)
end

---@param agent Agent
---@param name string
---@param sort string
---@param value any Nil takes it away.
function params.keep(agent, name, sort, value)
  local all, _, place = agent.lists.params, row_of(agent, name)
  if value ~= nil then
    local is_position = sort == "position"
    all[place or #all + 1] = is_position
        and { param = name, type = sort, value = false, x = value.x, y = value.y, z = value.z }
      or { param = name, type = sort, value = value, x = 0, y = 0, z = 0 }
  elseif place then
    table.remove(all, place)
  end
end

---@param agent Agent
---@param name string
---@param method live.GraphPlanMethod
---@return any
function params.read(agent, name, method)
  local param, value = method.params[name], nil
  if not agent.plan.is_thinking then
    enter_calls_above_act(agent, method)
  end
  local scope = think.scope
  while scope and value == nil do
    value, scope = as_typed(scope.args[name], param.type), scope.outer
  end
  local zone = value == nil and direction.zone(method)
  if zone then
    value = as_typed(zone.params[name], param.type)
  end
  local shared = value == nil and direction.scope(param.scope)
  if shared then
    value = as_typed(board.get(shared .. name), param.type)
  elseif value == nil then
    value = params.kept(agent, name, param.type)
  end
  if value == nil then
    value = as_typed(agent.self[param.property or name], param.type)
  end
  if value == nil then
    return param.value
  end
  return value
end

--- The writer sees a shared value at once, and the others from the next tick.
---@param agent Agent
---@param name string
---@param value any Nil goes back to the property or the declaration.
---@param method live.GraphPlanMethod
function params.write(agent, name, value, method)
  local param = method.params[name] or error("there is no parameter `" .. tostring(name) .. "`", 2)
  local typed, shared = as_typed(value, param.type), direction.scope(param.scope)
  if typed == nil and value ~= nil and param.type ~= "entity" then
    error(("the parameter `%s` is of type %s, and cannot hold a %s"):format(name, param.type, type(value)), 2)
  elseif shared then
    board.set(shared .. name, typed)
  else
    params.keep(agent, name, param.type, typed)
  end
  thinks.stir(think)
end

return params
