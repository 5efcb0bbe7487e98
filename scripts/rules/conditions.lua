-- The conditions of a rule table. A project adds its own in scripts/add/rules/conditions.lua.
-- Each is a short way to write a condition of the one language: an `input`, compared `with` one of its parameters.
-- The parameters are the input's arguments too. rules/inputs.lua has the inputs.

local around = require("rules.around")
local observer = require("observer")
local params = require("rules.params")

---@type table<string, ConditionDefinition>
local conditions = {}

local box, cmp, ms, n, percent = params.box, params.cmp, params.ms, params.n, params.percent
local buff, faction, monster, skill = params.id("buff"), params.id("faction"), params.id("monster"), params.id("skill")
local hit_type = { name = "type", type = "code", of = "hit_type" }
local element = { name = "element", type = "code", of = "element", open = true }

---@type EventCount
local function is_that_skill(_, p, _, used)
  return used == tostring(p.skill) and 1 or 0
end

---@type EventCount
local function always()
  return 1
end

conditions.hp = {
  id = 1,
  params = { cmp, n },
  says = "hp is {cmp} {n}",
  input = "self.hp",
  with = "n",
}

conditions.hp_lost = {
  id = 2,
  params = { cmp, n },
  says = "hp lost since this last fired is {cmp} {n}",
  input = "row.hp_lost",
  with = "n",
}

conditions.hp_percent = {
  id = 3,
  params = { cmp, percent },
  says = "hp is {cmp} {percent}",
  input = "row.hp_percent",
  with = "percent",
}

conditions.hp_percent_lost = {
  id = 4,
  params = { cmp, percent },
  says = "hp lost since this last fired is {cmp} {percent}",
  input = "row.hp_percent_lost",
  with = "percent",
}

conditions.has_buff = {
  id = 5,
  params = { buff },
  says = "it has buff {buff}",
  input = "self.buffs",
  test = "has",
  with = "buff",
}

conditions.monster_count = {
  id = 6,
  params = { box, monster, cmp, n },
  says = "the count of monster {monster} in {box} is {cmp} {n}",
  input = "row.box.count",
  with = "n",
}

conditions.hit_count = {
  id = 7,
  params = { ms, hit_type, element, cmp, n },
  says = "the count of hits ({type}, {element}) in the last {ms} is {cmp} {n}",
  input = "row.hits.count",
  with = "n",
  reads_hits = true,
}

conditions.hit_damage = {
  id = 8,
  params = { ms, hit_type, element, cmp, n },
  says = "the damage of hits ({type}, {element}) in the last {ms} is {cmp} {n}",
  input = "row.hits.damage",
  with = "n",
  reads_hits = true,
}

conditions.monster_has_buff = {
  id = 9,
  params = { box, monster, buff },
  says = "a monster {monster} in {box} has buff {buff}",
  input = "row.box.has_anyone",
}

conditions.monster_died = {
  id = 10,
  params = { box, monster },
  says = "a monster {monster} in {box} has died",
  event = "death",
  count = function(_, p, method)
    return #observer.deaths(around.query(p, method))
  end,
}

conditions.since_birth = {
  id = 11,
  params = { ms },
  says = "{ms} after birth",
  input = "row.life_s",
  test = "at_least",
  with = "ms",
  times = 0.001,
}

conditions.in_combat_for = {
  id = 12,
  params = { ms },
  says = "in combat for {ms}",
  input = "row.fight_s",
  test = "at_least",
  with = "ms",
  times = 0.001,
}

conditions.faction_count = {
  id = 13,
  params = { box, faction, cmp, n },
  says = "the count of faction {faction} in {box} is {cmp} {n}",
  input = "row.box.count",
  with = "n",
}

conditions.in_combat = {
  id = 14,
  says = "in combat",
  input = "vars.in_combat",
}

conditions.monster_hp_percent = {
  id = 15,
  params = { box, cmp, monster, percent },
  says = "the hp of a monster {monster} in {box} is {cmp} {percent}",
  input = "row.box.hp_percent",
  with = "percent",
}

conditions.monster_state = {
  id = 16,
  params = { box, params.id("state"), monster },
  says = "a monster {monster} in {box} is in state {state}",
  input = "row.box.has_anyone",
}

conditions.monster_hp_percent_lost = {
  id = 17,
  params = { box, cmp, monster, percent },
  says = "the hp that a monster {monster} in {box} has lost since this last fired is {cmp} {percent}",
  input = "row.box.hp_percent_lost",
  with = "percent",
  track = around.mark_hp,
}

conditions.cast_finished = {
  id = 18,
  params = { skill },
  says = "its cast of {skill} has finished",
  event = "cast_finished",
  count = is_that_skill,
}

conditions.faction_state = {
  id = 19,
  params = { box, faction, { name = "states", type = "id", of = "state", rest = true } },
  says = "one of faction {faction} in {box} is in state {states}",
  input = "row.box.has_anyone",
}

conditions.faction_casting = {
  id = 20,
  params = { box, faction, skill },
  says = "one of faction {faction} in {box} is casting {skill}",
  input = "row.box.has_anyone",
}

conditions.skill_hit = {
  id = 21,
  params = { skill },
  says = "its skill {skill} has hit an enemy",
  event = "hit_enemy",
  count = is_that_skill,
}

conditions.faction_has_buff = {
  id = 22,
  params = { box, faction, buff },
  says = "one of faction {faction} in {box} has buff {buff}",
  input = "row.box.has_anyone",
}

conditions.out_of_combat = {
  id = 23,
  says = "out of combat",
  input = "row.is_calm",
}

conditions.input = {
  since = 2,
  params = {
    { name = "input", type = "input" },
    { name = "test", type = "code", of = "comparison" },
    { name = "value", type = "operand" },
    { name = "times", type = "number", optional = true, says = " times {}" },
    { name = "plus", type = "number", optional = true, says = " plus {}" },
  },
  says = "{input} {test} {value}",
  with = "value",
}

conditions.event = {
  since = 2,
  params = { { name = "name", type = "event" } },
  says = "the event {name} has come",
  event = "heard",
  count = function(_, p, _, name)
    return name == p.name and 1 or 0
  end,
}

conditions.killed = {
  since = 2,
  says = "it has killed someone",
  event = "kill",
  count = always,
}

conditions.dying = {
  since = 2,
  says = "it is dying",
  event = "dying",
  count = always,
  is_last = true,
}

return conditions
