-- What `hotwit new-mind --kind aggro` writes into each file.

---@type Starter
return {
  game = [[
  kinds = { player = { properties = { hp = "number" } } },
  events = { hit = "Its target has been hit." },
  operates = {
    move_to = {
      help = "Walks to a point, or follows an entity.",
      args = { pos = { type = "position", optional = true }, target = { type = "entity", optional = true } },
    },
    attack = { help = "One blow.", args = { target = "entity" } },
  },]],
  observe = [[
  life = "hp",
  senses = { all_round = { range_m = 20 } },
  kinds = { player = {} },
  events = { hit = { reveals_source = false } },]],
  plan = [[
  player = "player",
  hit = "hit",]],
  acts = [[
  idle = { after = "hold" },
  walk = { operates = "chase" },
  attack = { operates = "attack", after = "repeat" },
  ["return"] = { operates = "go_home", done_when = { arrived = { input = "return.arrived", is = true } } },]],
  operates = [[
  chase = { operate = "move_to", args = { target = { input = "target" } } },
  go_home = { operate = "move_to", args = { pos = { input = "return.pos" } } },
  attack = { args = { target = { input = "target" } } },]],
}
