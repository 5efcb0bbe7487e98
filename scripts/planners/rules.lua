-- The rules planner runs a spreadsheet. Each row is a unit: when all its conditions hold, its actions follow.
-- This file is the order of one think. scripts/rules/ has the parts, and the conditions and actions themselves.

local aggro = require("aggro")
local books = require("rules.books")
local check = require("rules.check")
local moves = require("rules.moves")
local news = require("rules.news")
local observer = require("observer")
local plans = require("plans")
local run_list = require("rules.run_list")
local units = require("rules.units")

local rules = {}

rules.help = "Server monsters kept in a spreadsheet: each row has conditions, and the actions that follow."
rules.fields = require("fields.rules")
rules.state = require("rules.state")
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

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
local function take_stock(agent, book, method)
  local vars = agent.vars
  news.count_lost_hp(agent)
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
end

---@param agent Agent
---@param _ Memory[]
---@param method live.RulesPlanMethod
---@param methods Methods
function rules.choose(agent, _, method, methods)
  local book, plan, vars = open_book(agent, method), agent.plan, agent.vars
  check.age_for_dozing(agent)
  plan.thinks, plan.steady_until_s = plan.thinks + 1, math.huge
  take_stock(agent, book, method)

  run_list.fire_timers(agent, book, method, methods)
  run_list.work(agent, book, method, methods)
  -- A fight can end only once in a think, so this goes round at most twice.
  repeat
    check.all(agent, book, method, run_list.has_work(agent))
    run_list.work(agent, book, method, methods)
  until not plan.has_left_combat
  moves.work(agent, book, method, methods, run_list.has_work(agent) and not method.move_while_busy)

  plan.target = type(vars.target) == "table" and vars.target or vars.in_combat and aggro.top_threat() or false
end

---@param agent Agent
---@return number until_s
function rules.steady_until(agent)
  return math.min(agent.plan.steady_until_s, run_list.steady_until(agent))
end

--- A unit that is forced from outside runs from its first action, whatever its conditions say.
---@param agent Agent
---@param choice Choice
---@param method live.RulesPlanMethod
function rules.begin(agent, choice, method)
  open_book(agent, method)
  agent.plan.action, agent.plan.repeats = 0, 0
  agent.vars.target = choice.target or agent.vars.target
end

---@param agent Agent
---@param event Message
---@param _ Memory?
---@param method live.RulesPlanMethod
function rules.hear(agent, event, _, method)
  if event.name == method.hit then
    news.hear_hit(agent, open_book(agent, method), event, method)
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
  if act.is_move then
    agent.plan.move_free_s = agent.now_s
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
