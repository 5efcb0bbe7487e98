-- A village with a thief in it. play.py is the game.

local function person(color, more)
  local properties = { faction = "text" }
  for name, property in pairs(more) do
    properties[name] = property
  end
  return { properties = properties, draw = { shape = "arrow", color = color, radius_m = 0.6, bar = more.hp and "hp" } }
end

local function thing(color, radius_m)
  return { shape = "square", color = color, radius_m = radius_m }
end

---@type Game
return {
  kinds = {
    guard = person("#6fb7ff", { route = { type = "text", help = "The name of its beat." } }),
    villager = person("#6fd6b0", {}),
    reeve = person("#c8a2ff", { hp = { type = "number", help = "From 1 down to 0." } }),
    thief = person("#ff8f80", {
      hidden = { type = "boolean", help = "Whether he is in a haystack." },
      light = { type = "number", help = "How well lit he is, from 0 to 1." },
    }),
    haystack = { draw = thing("#c9a85c", 1) },
    well = { uses = { drink = { satisfies = { thirst = 1 }, lasts_s = 4 } }, draw = thing("#7fa8c9", 0.9) },
    bench = { slots = 2, uses = { sit = { satisfies = { fatigue = 0.6 }, lasts_s = 8 } }, draw = thing("#a9825c", 0.8) },
    bed = {
      properties = { owner = { type = "value", help = "A villager's id." } },
      uses = { sleep = { satisfies = { fatigue = 1 }, lasts_s = 60 } },
      draw = thing("#8f8fa8", 0.6),
    },
  },
  globals = { hour = { type = "number", help = "From 0 to 24. An hour takes 15 s." } },
  events = {
    noise = "A stone has landed at `pos`.",
    theft = "`source` has stolen something.",
    fight = "A blow has been struck at `pos`.",
    alarm = "A guard has raised the alarm about `source`.",
    report = "A villager has told of `source`.",
  },
  operates = {
    move_to = { help = "Finds a way there, at `pace` metres a second.", args = { pos = "position", pace = "number" } },
    look_around = "Turns right round, in two seconds.",
    prod = { help = "Drives out whoever is in a haystack.", args = { target = "entity" } },
    shout = { args = { line = "text" } },
    use = { help = "Goes on until it is cancelled.", args = { target = "entity", use = "text" } },
    attack = {
      help = "Turns to the target, and strikes if that is in reach and in the open.",
      args = { target = "entity", blow = { type = "text", options = { "arrow", "slash", "firepot", "flurry" } } },
    },
  },
  answers = { "sight", "path" },
  metrics = {
    alarm_s = "When the alarm was first raised, or else the length of the run.",
    haystacks_prodded = "How often a guard prodded one.",
    arrows_landed = "How often an arrow hit the thief.",
    reports = "How often a villager went to a guard.",
    uses = "How often a villager used something.",
  },
  play = { command = { "python3", "play.py" } },
  scenery = {
    { from = { 0, 0 }, to = { 60, 44 }, color = "#1b201d" },
    { from = { 34, 16 }, to = { 44, 26 }, color = "#4a505e", label = "hall" },
    { from = { 4, 32 }, to = { 12, 37 }, color = "#4a505e", label = "cottages" },
    { from = { 27, 17 }, to = { 31, 23 }, color = "#24402a", label = "oak" },
    { from = { 35, 4 }, to = { 45, 11 }, color = "#1f3446", label = "pond" },
  },
}
