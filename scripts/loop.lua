-- One agent's turn: the seven modules, in order.
--
-- An agent takes a turn when a think is due or a message has come. Whatever the turn changes is kept only if
-- it reaches the end, so a script may fail at any line without leaving the agent half changed.

local actor = require("actor")
local beside = require("beside")
local evaluator = require("evaluator")
local faculty = require("faculty")
local follow_args = require("follow_args")
local host = require("host")
local observer = require("observer")
local operator = require("operator")
local pace = require("pace")
local planner = require("planner")
local plans = require("plans")
local retriever = require("retriever")
local reviewer = require("reviewer")

local loop = {}

--- A Review becomes a memory and, if the Plan was expecting it, a lesson.
---@param agent Agent
---@param reviews Review[]
---@param methods Methods
local function take_in(agent, reviews, methods)
  for _, review in ipairs(reviews) do
    observer.remember_review(review, methods.observe)
    local step = planner.compare_with_expect(agent, review, methods.plan)
    if step then
      evaluator.learn(step, review, methods.evaluate)
    end
  end
end

--- Ends and reviews the running Act, if it is over.
---@param agent Agent
---@param methods Methods
local function close_act(agent, methods)
  local name, asked = agent.act.name, agent.act.asked
  local outcome = actor.finish_if_over(agent, methods.acts)
  if name and outcome and agent.alive then
    take_in(agent, reviewer.review(agent, "act", name, outcome, methods.review), methods)
    if asked then
      planner.act_ended(agent, outcome, methods.plan)
    end
  elseif outcome and agent.act.lane == 0 then
    plans.drop(agent, outcome)
  end
end

--- Ends an Act that has lost its target, even one that nothing may interrupt.
---@param agent Agent
---@param methods Methods
local function let_go(agent, methods)
  if actor.stop(agent, agent.act, "target_lost") and agent.act.asked then
    planner.act_ended(agent, "target_lost", methods.plan)
  end
end

---@param agent Agent
---@param methods Methods
local function review_act(agent, methods)
  close_act(agent, methods)
  local act = agent.act
  local has_lost = act.aim
    and act.name
    and act.target
    and observer.has_lost(act.target, act.aim, methods.observe, agent)
  if has_lost or agent.lists.follow_args[1] and act.name and follow_args.has_lost_entity(agent) then
    let_go(agent, methods)
  end
end

--- Does something for the main Act, and then for each that runs beside it as if that were the main one.
---@param agent Agent
---@param methods Methods
---@param work fun(agent: Agent, methods: Methods)
local function for_each_act(agent, methods, work)
  work(agent, methods)
  local others = agent.lists.beside
  if others[1] then
    for _, other in ipairs(others) do
      host.turn_to(other --[[@as AgentAct]])
      if planner.plays(other.kind, methods.plan) then
        work(agent, methods)
      else
        actor.stop(agent, agent.act, "swapped")
      end
    end
    host.turn_to(nil)
    beside.sweep(agent)
  end
end

---@param agent Agent
---@param message Message
---@param methods Methods
---@return boolean ends_act
local function settle(agent, message, methods)
  host.turn_to(beside.waiting_for(agent, message.ticket))
  local name = operator.settle(agent, message, methods)
  if name then
    take_in(agent, reviewer.review(agent, "operate", name, message.outcome, methods.review), methods)
    operator.advance(agent, methods)
  end
  local ends_act = agent.act.outcome ~= false
  host.turn_to(nil)
  return ends_act
end

---@param agent Agent
---@param message Message
---@param methods Methods
---@return boolean ends_act
local function receive(agent, message, methods)
  if message.type == "operate_ended" then
    local is_news = methods.faculties[1] and faculty.tell(agent, "operate_ended", message)
    return settle(agent, message, methods) or is_news or false
  elseif message.type == "event" and message.name == observer.SIDE_CHANGED then
    observer.hear_of_side(agent, message, function(memory)
      for_each_act(agent, methods, function()
        if agent.alive and agent.act.name and agent.act.aim and agent.act.target == memory then
          let_go(agent, methods)
        end
      end)
    end)
  elseif message.type == "event" then
    local source = observer.hear(agent, message, methods.observe)
    if methods.faculties[1] then
      faculty.tell(agent, "hear", message, source)
    end
    planner.hear(agent, message, source, methods.plan)
  elseif message.type == "review" then
    take_in(agent, { reviewer.conclude(message.name, message.score, { imposed = true }) }, methods)
  elseif message.type == "force_plan" then
    planner.force(agent, message.name, message.target, methods)
  elseif message.type == "force_act" then
    actor.force(agent, message.name, message.target, "forced", methods)
  elseif message.type == "died" then
    planner.bury(agent, methods)
    if methods.plan.death_act then
      planner.die(methods.plan.death_act)
      actor.force(agent, methods.plan.death_act, nil, "died", methods)
    end
  end
  return false
end

---@param agent Agent
---@param methods Methods
---@return boolean thought Whether it went through a think, and not only its messages.
function loop.turn(agent, methods)
  local has_act_ended = false
  for _, message in ipairs(agent.messages) do
    has_act_ended = receive(agent, message, methods) or has_act_ended
  end

  if not agent.alive then
    for_each_act(agent, methods, close_act)
    return false
  end

  -- An agent whose Act has just ended thinks at once, so that it never stands about waiting for its slot.
  if not (agent.think_due or has_act_ended or agent.act.outcome) then
    return false
  end

  evaluator.drift(agent, methods.evaluate)
  observer.observe(agent, methods.observe)
  if methods.faculties[1] then
    faculty.tell(agent, "observe")
  end
  -- Before forgetting, so that a Review can still see the target that the Act has just done away with.
  for_each_act(agent, methods, review_act)
  observer.forget(agent, methods.observe)
  local retrieved = retriever.retrieve(agent, planner.focus(agent, methods.plan), methods.retrieve)
  planner.plan(agent, retrieved, methods)
  planner.start_wanted_act(agent, methods)
  for_each_act(agent, methods, operator.repeat_if_idle)
  if agent.lists.follow_args[1] then
    for_each_act(agent, methods, operator.follow)
  end
  if methods.faculties[1] then
    faculty.tell(agent, "finish")
  end
  pace.set(agent, methods)
  return true
end

return loop
