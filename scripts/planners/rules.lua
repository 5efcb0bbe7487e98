-- The rules planner runs a spreadsheet. Each row is a unit: when all its conditions hold, its actions follow.
-- This file is the order of one think. scripts/rules/ has the parts, and the conditions and actions themselves.

local actor = require("actor")
local aggro = require("aggro")
local books = require("rules.books")
local check = require("rules.check")
local failed_work = require("failed_work")
local moves = require("rules.moves")
local news = require("rules.news")
local observer = require("observer")
local perform = require("rules.perform")
local plans = require("plans")
local run_list = require("rules.run_list")
local threat_list = require("threat_list")
local units = require("rules.units")

local rules = {}

rules.help = "Server monsters kept in a spreadsheet: each row has conditions, and the actions that follow."
rules.fields = require("fields.rules")
rules.state = require("rules.state")
rules.inputs = require("rules.inputs")
rules.sifts = true
rules.starter = require("starters.rules")
rules.vocabulary = {
  conditions = require("rules.conditions"),
  actions = require("rules.actions"),
  codes = require("rules.codes"),
}

--- The monster's units. At birth, after a reload, and if it becomes another monster, its state is fitted to them.
---@param agent Agent
---@param method live.RulesPlanMethod
---@return Book
local function open_book(agent, method)
  local book, plan = books.of(agent, method), agent.plan
  if plan.book ~= book.key then
    local is_newborn = plan.book == 0
    plan.book = book.key
    units.fit(agent, book)
    news.fit(agent, book)
    moves.fit(agent, book)
    run_list.fit(agent, book)
    if plan.monster and plan.monster ~= tostring(agent.self.monster) then
      units.forget_the_gone(agent)
    end
    plan.monster = tostring(agent.self.monster)
    if is_newborn then
      agent.vars.born_at_s = agent.now_s - agent.dt_s
      news.count_lost_hp(agent)
    end
  end
  return book
end

--- What `set_target` picked, or else the top of the threat list.
---@param agent Agent
local function aim(agent)
  local vars = agent.vars
  agent.plan.target = type(vars.target) == "table" and vars.target or vars.in_combat and threat_list.top(agent) or false
end

--- Ends what is aimed at someone whose place another has taken.
---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param methods Methods
local function follow_target(agent, book, method, methods)
  local top, again = agent.plan.top_threat, nil
  if agent.act.name and agent.act.goes_by_threat and agent.act.aim and top and agent.act.target ~= top then
    actor.stop(agent, agent.act, "target_lost")
    run_list.act_ended(agent, book)
  end
  for _, act in ipairs(agent.lists.beside) do
    local wanted = act.is_move and agent.plan.target or act.goes_by_threat and top
    if act.name and act.aim and wanted and act.target ~= wanted then
      local has_ended = actor.stop(agent, act --[[@as AgentAct]], "target_lost")
      again = has_ended and act.is_move and act or again
    end
  end
  if again then
    moves.make_again(agent, book, again --[[@as AgentAct]], method, methods)
  end
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
local function take_stock(agent, book, method)
  local vars = agent.vars
  news.count_lost_hp(agent)
  if agent.has_news then
    news.freshen_hits(agent)
  end
  news.look_for_deaths(agent, book, method)
  for _, unit in ipairs(book.tracking) do
    news.track(agent, unit, method)
  end
  if type(vars.target) == "table" and not observer.follow(vars.target) then
    vars.target = false
  end
  if vars.in_combat then
    run_list.end_combat_if_over(agent, true)
  elseif aggro.count_threats() > 0 then
    vars.in_combat, vars.combat_since_s = true, agent.now_s
  end
  aim(agent)
end

---@param agent Agent
---@param _ Memory[]
---@param method live.RulesPlanMethod
---@param methods Methods
function rules.choose(agent, _, method, methods)
  local book, plan = open_book(agent, method), agent.plan
  check.age_for_dozing(agent)
  plan.thinks = plan.thinks + 1
  take_stock(agent, book, method)
  if plan.target then
    threat_list.top(agent)
    follow_target(agent, book, method, methods)
  end

  run_list.fire_timers(agent, book, method, methods)
  run_list.work(agent, book, method, methods)
  -- A fight can end only once in a think, so this goes round at most twice.
  repeat
    aim(agent)
    check.all(agent, book, method, methods, run_list.has_work(agent))
    run_list.work(agent, book, method, methods)
  until not plan.has_left_combat
  aim(agent)
  moves.work(agent, book, method, methods, run_list.has_work(agent) and not method.move_while_busy)
end

--- The units that wait for its death do all their actions at once, since the dead do not think.
---@param agent Agent
---@param method live.RulesPlanMethod
---@param methods Methods
function rules.die(agent, method, methods)
  local book, vars = open_book(agent, method), agent.vars
  if not book.listens.dying then
    return
  end
  news.count_lost_hp(agent)
  news.tell(agent, book, "dying", nil, method)
  if not vars.in_combat and aggro.count_threats() > 0 then
    vars.in_combat, vars.combat_since_s = true, agent.now_s
  end
  aim(agent)
  for _, held in ipairs(check.last(agent, book, method)) do
    for _, action in ipairs(held.unit.actions) do
      if perform.make_room(agent) then
        perform.action(agent, book, action, false, method, methods, held.event)
      end
    end
  end
end

rules.steady_until = run_list.steady_until

--- A unit that is forced from outside runs from its first action, whatever its conditions say.
---@param agent Agent
---@param choice Choice
---@param method live.RulesPlanMethod
function rules.begin(agent, choice, method)
  open_book(agent, method)
  agent.plan.action, agent.plan.repeats, agent.plan.unit_event = 0, 0, 0
  agent.vars.target = choice.target or agent.vars.target
end

---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.RulesPlanMethod
function rules.hear(agent, event, source, method)
  local book = open_book(agent, method)
  if book.listens.heard then
    news.hear(agent, book, event, source, method)
  end
  if event.name == method.hit then
    news.hear_hit(agent, book, event, method)
  end
end

---@param agent Agent
---@param outcome string
---@param method live.RulesPlanMethod
function rules.act_ended(agent, outcome, method)
  local book, act = open_book(agent, method), agent.act
  if act.skill and outcome == "success" then
    news.tell(agent, book, "cast_finished", act.skill, method)
  end
  if outcome == "success" then
    failed_work.clear(agent, act.unit, act.is_move and act.target)
  elseif failed_work.counts(act, outcome) then
    -- Only a move's failure turns it to another target.
    failed_work.note(agent, act.unit, act.is_move and act.target, act.started_s)
  end
  if act.is_move then
    agent.plan.move_free_s = agent.now_s
  end
  if act.is_move and outcome == "target_lost" and act.unit == agent.plan.mover then
    moves.make_again(agent, book, act, method, agent.methods)
  end
  run_list.act_ended(agent, book)
end

--- An action's parameters are its Operate's arguments.
---@param agent Agent
---@param args table<string, any>
---@param method live.RulesPlanMethod
---@return boolean is_known Not if the action has been edited away.
function rules.add_arguments(agent, args, method)
  local act = agent.act
  local action = books.find_action(books.of(agent, method), act.unit, act)
  if not action then
    return false
  elseif action.formula then
    local own, lacking = method.formulas[action.formula](agent, act.target, action.params.args)
    for name, value in next, own do
      args[name] = value
    end
    return not lacking
  end
  for _, name in ipairs(action.arguments) do
    args[name] = args[name] or action.params[name]
  end
  args.target = args.target or act.is_on_self and agent or act.target or nil
  return true
end

---@param agent Agent
---@param review Review
---@param method live.RulesPlanMethod
---@return live.Step?
function rules.compare_with_expect(agent, review, method)
  return plans.step_answered(method.expect, agent.act.asked, review)
end

return rules
