-- The aggro planner is an action-RPG enemy's brain. It wants one of four states, each a Plan of one Act: idle, walk,
-- attack and return. The arithmetic is the host's; every choice is here.

local actor = require("actor")
local arithmetic = require("aggro")
local clock = require("clock")
local failed_work = require("failed_work")
local host = require("host")
local observer = require("observer")
local plans = require("plans")
local words = require("aggro_words")

local aggro = {}

aggro.help = "An action-RPG enemy: it picks a target, chases it as far as its leash allows, and goes home."
aggro.fields = require("fields.aggro")
aggro.sifts = true

local NEVER = -1

aggro.state = {
  vars = {
    aggro = 0,
    -- What hits had added at `boost_at_s`.
    boost = 0,
    boost_at_s = 0,
    -- Since when its target has been beyond `lose_target_m`.
    far_since_s = NEVER,
    -- When it last dropped a target.
    dropped_at_s = NEVER,
    -- Where it is returning to, from home. That way the point follows a home that the game moves.
    return_x_m = 0,
    return_z_m = 0,
    -- Where it has settled, from home, when it could get no nearer.
    settled_x_m = 0,
    settled_y_m = 0,
    settled_z_m = 0,
  },
}

---@param agent Agent
---@return vector
local function return_point(agent)
  return agent.home + vector.create(agent.vars.return_x_m, 0, agent.vars.return_z_m)
end

---@param agent Agent
---@param method live.AggroPlanMethod
---@return boolean
local function has_arrived(agent, method)
  return vector.magnitude(agent.pos - return_point(agent)) <= method.arrive_m
end

--- Its leash counts from here until it next tries to go home.
---@param agent Agent
---@param offset vector
local function settle(agent, offset)
  agent.vars.settled_x_m, agent.vars.settled_y_m, agent.vars.settled_z_m = offset.x, offset.y, offset.z
end

---@type table<string, Input>
aggro.inputs = {
  ["return.pos"] = { type = "position", help = "The point near home that it is returning to.", read = return_point },
  ["return.arrived"] = {
    type = "boolean",
    help = "Whether it is within `arrive_m` of that point.",
    read = function(agent, _, _, methods)
      -- In a graph it is one of the PlanMethod's guests.
      local plan = methods.plan --[[@as live.GraphPlanMethod]]
      local method = plan.aggro and plan.aggro[agent.plan.guest] or plan --[[@as live.AggroPlanMethod]]
      return method.arrive_m and has_arrived(agent, method)
    end,
  },
}

--- The smallest mind of this kind, for `hotwit new-mind`.
aggro.starter = require("starters.aggro")

---@param agent Agent
---@param at_s number
---@param hits integer
---@param method live.AggroPlanMethod
local function update_boost(agent, at_s, hits, method)
  local vars = agent.vars
  if hits > 0 or vars.boost > 0 then
    vars.boost = arithmetic.boost(vars.boost, math.max(0, at_s - vars.boost_at_s), hits, method)
    vars.boost_at_s = math.max(at_s, vars.boost_at_s)
  end
end

---@param agent Agent
---@param event Message
---@param _ Memory?
---@param method live.AggroPlanMethod
function aggro.hear(agent, event, _, method)
  if event.name == method.hit and event.is_target then
    update_boost(agent, event.at_s, 1, method)
  end
end

---@param agent Agent
---@param memory Memory
---@param method live.AggroPlanMethod
---@return boolean
local function is_candidate(agent, memory, method)
  local kind = memory.kind
  return (kind == method.player or kind == method.companion)
    and memory.age_s <= method.recall_s
    and memory.alive
    and not observer.is_ally(memory)
    and not (
      agent.lists.failed_work[1]
      and failed_work.is_left_alone(agent, memory.distance_m <= method.attack_range_m and "attack" or "walk", memory)
    )
end

--- Filled afresh in each think.
---@type Memory[]
local candidates = {}

--- The first few that come to mind, and its target.
---@param agent Agent
---@param retrieved Memory[]
---@param count integer
---@param method live.AggroPlanMethod
---@return Memory[]
local function sift(agent, retrieved, count, method)
  table.clear(candidates)
  for _, memory in ipairs(retrieved) do
    if (#candidates < count or memory == agent.plan.target) and is_candidate(agent, memory, method) then
      table.insert(candidates, memory)
    end
  end
  return candidates
end

--- Goes through the candidates.
---@param agent Agent
---@param retrieved Memory[]
---@param method live.AggroPlanMethod
---@return Memory? held Its target, if that is still one of them.
---@return number? held_m
---@return number nearest_m
---@return number companion_m The nearest companion's distance.
local function survey(agent, retrieved, method)
  local held, held_m, nearest_m, companion_m = nil, nil, math.huge, math.huge
  for _, memory in ipairs(retrieved) do
    if memory == agent.plan.target then
      held, held_m = memory, memory.distance_m
    end
    nearest_m = math.min(nearest_m, memory.distance_m)
    companion_m = memory.kind == method.companion and math.min(companion_m, memory.distance_m) or companion_m
  end
  return held, held_m, nearest_m, companion_m
end

--- The best candidate, unless the held one is nearly as good.
---@param agent Agent
---@param retrieved Memory[]
---@param held Memory?
---@param companion_m number
---@param method live.AggroPlanMethod
---@return Memory target
---@return number target_m
local function pick_target(agent, retrieved, held, companion_m, method)
  local best, best_score, best_m, held_score, held_m = retrieved[1], -math.huge, math.huge, -math.huge, math.huge
  for _, memory in ipairs(retrieved) do
    local is_player = memory.kind == method.player
    local score = arithmetic.score(memory.distance_m, is_player, companion_m, agent.vars.aggro, method)
    if score > best_score or (score == best_score and memory.distance_m < best_m) then
      best, best_score, best_m = memory, score, memory.distance_m
    end
    if memory == held then
      held_score, held_m = score, memory.distance_m
    end
    if agent.watched then
      host.explain("plan", { name = memory.kind, target = memory, score = score, distance_m = memory.distance_m })
    end
  end
  -- Without a margin, two targets at about the same distance would trade places on every think.
  if held and best_score <= held_score + method.switch_margin then
    return held, held_m
  end
  return best, best_m
end

---@param agent Agent
---@param held_m number?
---@param method live.AggroPlanMethod
---@return boolean
local function has_lost(agent, held_m, method)
  local vars = agent.vars
  if not held_m or held_m <= method.lose_target_m then
    vars.far_since_s = NEVER
    return false
  elseif vars.far_since_s == NEVER then
    vars.far_since_s = agent.now_s
  end
  return clock.is_due(vars.far_since_s + method.lose_target_s, agent.now_s)
end

--- Why it will take no target just now, if it will not.
---@param agent Agent
---@param home_m number
---@param method live.AggroPlanMethod
---@return string?
local function reluctance(agent, home_m, method)
  local vars = agent.vars
  if vars.dropped_at_s ~= NEVER and not clock.is_due(vars.dropped_at_s + method.return_lock_s, agent.now_s) then
    return "just_gave_up"
  end
  -- Without this, a player who stands just beyond its leash would make it turn round for ever.
  local may_resume = home_m <= method.soft_return_m and vars.aggro >= method.resume_above
  if agent.plan.name == "return" and method.resume_above > 0 and not may_resume then
    return "going_home"
  end
  return vars.aggro < method.give_up_below and "aggro_too_low" or nil
end

--- The first rule that matches.
---@param agent Agent
---@param retrieved Memory[]
---@param home_m number
---@param method live.AggroPlanMethod
---@return string state
---@return Memory? target
---@return string reason
local function want(agent, retrieved, home_m, method)
  local vars, current = agent.vars, agent.plan.name
  local held, held_m, nearest_m, companion_m = survey(agent, retrieved, method)
  vars.aggro = arithmetic.level(home_m, held_m or nearest_m, vars.boost, method)

  local forced_home = has_lost(agent, held_m, method) and "target_lost" or home_m > method.hard_leash_m and "past_leash"
  local reason = forced_home or (nearest_m == math.huge and "nobody_sensed") or reluctance(agent, home_m, method)
  if reason then
    vars.dropped_at_s = held and agent.now_s or vars.dropped_at_s
    local goes_home = forced_home or current == "return" or home_m > method.soft_return_m
    return goes_home and "return" or "idle", nil, reason
  end

  local target, target_m = pick_target(agent, retrieved, held, companion_m, method)
  local reach_m = method.attack_range_m + (current == "attack" and target == held and method.attack_release_m or 0)
  local state = target_m <= reach_m and "attack" or "walk"
  if target ~= held then
    vars.far_since_s = target_m > method.lose_target_m and agent.now_s or NEVER
    return state, target, held and "better_target" or "new_target"
  end
  return state, target, state == "attack" and "in_range" or "out_of_range"
end

---@param agent Agent
---@param retrieved Memory[]
---@param method live.AggroPlanMethod
---@param methods Methods
---@return Choice? choice Nothing, to carry on.
function aggro.choose(agent, retrieved, method, methods)
  local vars, plan = agent.vars, agent.plan
  update_boost(agent, agent.now_s, 0, method)
  local base = agent.home + vector.create(vars.settled_x_m, vars.settled_y_m, vars.settled_z_m)
  local home_m = vector.magnitude(agent.pos - base)
  local state, target, reason = want(agent, sift(agent, retrieved, methods.retrieve.count, method), home_m, method)
  if agent.watched then
    host.explain("observe", { because = words.because(agent, reason, target, home_m, method) })
  end
  if state == plan.name and (target or false) == plan.target then
    return nil
  end
  -- What it is doing still makes sense, so that is not interrupted for an Act that could not start.
  local can_wait = agent.act.name and (not plan.target or plan.name == "walk" and plan.target == target)
  if target and can_wait then
    local held = plan.target
    plan.target = target
    local obstacle = actor.obstacle(agent, method.acts[state], target, methods)
    plan.target = held
    if obstacle then
      return nil
    end
  end
  local why = agent.watched and { aggro = agent.vars.aggro, boost = agent.vars.boost, home_m = home_m } or nil
  return { name = state, target = target, reason = reason, why = why }
end

---@param agent Agent
---@param choice Choice
---@param method live.AggroPlanMethod
function aggro.begin(agent, choice, method)
  if choice.name == "attack" then
    failed_work.clear(agent, "walk", choice.target or false)
  elseif choice.name == "return" then
    settle(agent, vector.zero)
    -- The square root makes every part of the disc as likely as any other.
    local angle, distance_m = 2 * math.pi * host.random(), method.home_scatter_m * math.sqrt(host.random())
    agent.vars.return_x_m, agent.vars.return_z_m = math.cos(angle) * distance_m, math.sin(angle) * distance_m
  end
end

---@param agent Agent
---@param method live.AggroPlanMethod
---@return string|false act
---@return string reason
function aggro.wanted_act(agent, method)
  if agent.plan.name == "idle" and failed_work.is_left_alone(agent, "idle", false) then
    return false, "keeps_failing"
  end
  return method.acts[agent.plan.name] or agent.plan.name, "wanted_state"
end

--- A calm enemy that stands idle has nothing to reconsider until it senses someone.
---@param agent Agent
---@return number until_s
function aggro.steady_until(agent)
  if agent.plan.name ~= "idle" or agent.vars.boost > 0 or agent.memory[1] then
    return 0
  end
  host.wake_if_moved()
  return math.huge
end

--- A state outlasts its Act, which starts again. Only the end of the way home ends one from within.
---@param agent Agent
---@param outcome string
---@param method live.AggroPlanMethod
---@return string? plan_outcome
function aggro.act_ended(agent, outcome, method)
  local plan, gives_up = agent.plan, false
  local state = plan.name --[[@as string]]
  if outcome == "success" then
    failed_work.clear(agent, state, plan.target)
  elseif state == "return" or outcome ~= "not_applicable" and failed_work.counts(agent.act, outcome) then
    gives_up = failed_work.note(agent, state, plan.target, math.max(agent.act.started_s, plan.started_s))
  end
  if state == "return" and has_arrived(agent, method) then
    return "success"
  elseif state == "return" and (outcome == "success" or gives_up) then
    -- If the game says that it has arrived, it has.
    settle(agent, agent.pos - agent.home)
    return gives_up and "failure" or "success"
  end
  return plan.forced and outcome or nil
end

---@param agent Agent
---@param review Review
---@param method live.AggroPlanMethod
---@return live.Step?
function aggro.compare_with_expect(agent, review, method)
  return plans.step_answered(method.expect, method.acts[agent.plan.name], review)
end

return aggro
