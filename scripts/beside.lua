-- Acts that run beside the main one: walking while casting, or the branches of a parallel node. Each is a row of
-- `agent.lists.beside` with the fields of `agent.act`, and it does not end with the Plan.

local host = require("host")

local beside = {}

beside.state = {
  act = {
    -- 0 for the main Act.
    lane = 0,
  },
  lists = {
    beside = {
      name = false,
      -- The planner kind that it is for.
      kind = false,
    },
  },
}

--- A place for one more Act, for `actor.begin`.
---@param agent Agent
---@param methods Methods
---@return AgentAct
function beside.add(agent, methods)
  local acts, act = agent.lists.beside, host.new_row("beside")
  act.lane, act.kind = acts[1] and acts[#acts].lane + 1 or 1, methods.plan.kind
  table.insert(acts, act)
  return act
end

--- Takes away the places of those that have ended.
---@param agent Agent
function beside.sweep(agent)
  local acts = agent.lists.beside
  for place = #acts, 1, -1 do
    if not acts[place].name then
      table.remove(acts, place)
    end
  end
end

--- The one that is waiting for an Operate.
---@param agent Agent
---@param ticket integer
---@return AgentAct?
function beside.waiting_for(agent, ticket)
  for _, act in ipairs(agent.lists.beside) do
    if act.waiting_for == ticket then
      return act --[[@as AgentAct]]
    end
  end
  return nil
end

return beside
