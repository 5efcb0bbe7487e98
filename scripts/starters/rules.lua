-- What `hotwit new-mind --kind rules` writes into each file.

---@type Starter
return {
  game = [[
  kinds = {
    -- Any entity that is of no other kind here.
    anything = {
      properties = {
        monster = "value",
        faction = "value",
        hp = "number",
        max_hp = "number",
        buffs = "list",
        state = "value",
        casting = "value",
      },
    },
  },
  events = { hit = "`source` has hit `target` for `amount`, with a `type`, an `element` and a `skill`." },
  operates = {
    cast = { args = { skill = "value", level = "number", target = "entity" } },
    say = { args = { line = "value" } },
    chat = { args = { line = "value" } },
    move = { args = { type = "value", target = { type = "entity", optional = true } } },
    animate = { args = { id = "value" } },
    emote = { args = { id = "value" } },
    die = {},
    vanish = {},
  },]],
  observe = [[
  life = "hp",
  kinds = { anything = { properties = {} } },
  events = { hit = { threat = 1, by_source = true, importance = 0 } },
  follows_threats = true,
  notices_deaths = true,
  capacity = 256,]],
  plan = [[
  table = "rules.csv",
  think_interval_s = 0,
  hit = "hit",]],
  acts = [[
  cast = { operates = "cast" },
  say = { operates = "say" },
  chat = { operates = "chat" },
  move = { operates = "move" },
  animate = { operates = "animate" },
  emote = { operates = "emote" },
  die = { operates = "die" },
  vanish = { operates = "vanish" },]],
  operates = [[
  cast = { planned_args = true },
  say = { planned_args = true },
  chat = { planned_args = true },
  move = { planned_args = true, timeout_s = 3600 },
  animate = { planned_args = true },
  emote = { planned_args = true },
  die = {},
  vanish = {},]],
  ["rules.csv"] = [[
unit,monster,name,note,label,active,conditions,actions,interval,priority,chance
1,1,Monster,Stand about,,,{out_of_combat},"{animate,0,1}",5000,,
2,1,Monster,Strike back,,,{in_combat},"{cast,0,1,1,top_hate}",1000,,
]],
}
