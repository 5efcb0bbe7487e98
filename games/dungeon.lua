-- Rooms of enemies, and two heroes who tour them.

local fighter = {
  hp = { type = "number", help = "It is dead at 0 or less." },
  max_hp = "number",
  faction = { type = "text", help = "Its side, such as monsters or heroes." },
}

---@param shape string
---@param color string
---@return table
local function with_health(shape, color)
  return { shape = shape, color = color, radius_m = 0.55, bar = "hp", bar_max = "max_hp" }
end

---@type Game
return {
  kinds = {
    enemy = { help = "A monster.", properties = fighter, draw = with_health("arrow", "#ff8a7a") },
    player = {
      help = "The hero whom a person would play.",
      properties = fighter,
      draw = with_health("circle", "#f4f1e8"),
    },
    companion = {
      help = "The hero who follows the player.",
      properties = fighter,
      draw = with_health("diamond", "#8fd98a"),
    },
  },
  scenery = { { from = { -20, -20 }, to = { 20, 20 }, color = "#1a1e26" } },
  events = { hit = "`source` has hit `target` for `amount`." },
  operates = {
    move_to = {
      help = "Walks to a point, or follows an entity until it is cancelled.",
      args = { pos = { type = "position", optional = true }, target = { type = "entity", optional = true } },
    },
    attack = { help = "One swing. It succeeds if it lands.", args = { target = "entity" } },
    animate = { help = "Loops an animation until it is cancelled.", args = { name = "text" } },
    effect = { help = "Plays a sound or a flash.", args = { name = "text" } },
  },
  metrics = {
    target_switches = "How often an enemy went straight from one target to another.",
    state_switches = "How often an enemy changed what it was doing.",
    player_target_share = "The share of their fighting time that enemies spent on the player.",
    max_home_distance_m = "The farthest that any enemy went from its home.",
    chase_s = "The time that enemies spent walking after a hero.",
    damage_dealt = "The damage that enemies did.",
    enemies_killed = "How many enemies died.",
  },
  mods = { minds = { dungeon = "aggro" } },
}
