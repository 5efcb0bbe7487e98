-- One agent's turn: the seven modules, in order.
--
-- An agent takes a turn when a think is due or a message has come. Whatever the turn changes is kept only if
-- it reaches the end, so a script may fail at any line without leaving the agent half changed.

local actor = require("actor")
local evaluator = require("evaluator")
local observer = require("observer")
local operator = require("operator")
local planner = require("planner")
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

--- Starts the Act that the Plan asks for, unless it is running already.
---@param agent Agent
---@param methods Methods
local function act(agent, methods)
  local wanted, reason = planner.wanted_act(agent, methods.plan)
  local started, obstacle = actor.act(agent, wanted, reason, methods.acts)
  if started then
    reviewer.look_before(agent, "act", agent.act.name, methods.review)
    operator.advance(agent, methods)
  elseif obstacle then
    planner.act_ended(agent, obstacle, methods.plan)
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
  elseif outcome then
    planner.drop(agent, outcome)
  end
end

---@param agent Agent
---@param name string
---@param target Memory?
---@param reason string
---@param methods Methods
local function force_act(agent, name, target, reason, methods)
  if actor.force(agent, name, target, reason) then
    reviewer.look_before(agent, "act", name, methods.review)
    operator.advance(agent, methods)
  end
end

---@param agent Agent
---@param message Message
---@param methods Methods
local function receive(agent, message, methods)
  if message.type == "operate_ended" then
    local name = operator.settle(agent, message, methods)
    if name then
      take_in(agent, reviewer.review(agent, "operate", name, message.outcome, methods.review), methods)
      operator.advance(agent, methods)
    end
  elseif message.type == "event" then
    local source = observer.hear(agent, message, methods.observe)
    planner.hear(agent, message, source, methods.plan)
  elseif message.type == "review" then
    take_in(agent, { reviewer.conclude(message.name, message.score, { imposed = true }) }, methods)
  elseif message.type == "force_plan" then
    planner.force(agent, message.name, message.target, methods)
  elseif message.type == "force_act" then
    force_act(agent, message.name, message.target, "forced", methods)
  elseif message.type == "died" and methods.plan.death_act then
    planner.die(methods.plan.death_act)
    force_act(agent, methods.plan.death_act, nil, "died", methods)
  end
end

---@param agent Agent
---@param methods Methods
---@return boolean thought Whether it went through a think, and not only its messages.
function loop.turn(agent, methods)
  for i = 1, #agent.messages do
    receive(agent, agent.messages[i], methods)
  end

  if not agent.alive then
    close_act(agent, methods)
    return false
  end

  -- An agent whose Act has just ended thinks at once, so that it never stands about waiting for its slot.
  if not agent.think_due and not agent.act.outcome then
    return false
  end

  evaluator.drift(agent, methods.evaluate)
  observer.observe(agent, methods.observe)
  -- Before forgetting, so that a Review can still see the target that the Act has just done away with.
  close_act(agent, methods)
  observer.forget(agent, methods.observe)
  local retrieved = retriever.retrieve(agent, planner.focus(agent, methods.plan), methods.retrieve)
  planner.plan(agent, retrieved, methods)
  act(agent, methods)
  operator.repeat_if_idle(agent, methods)
  return true
end

return loop
