-- Two squads on a field with walls and cover, an overturned truck, and a cloud of gas.

local walk = { pos = "position", pace = "number" }
local ROCK = "#4a505e"

---@type Game
return {
  kinds = {
    soldier = {
      help = "A member of either squad.",
      properties = {
        faction = { type = "text", help = "`red` or `blue`." },
        health = { type = "number", help = "From 1 down to 0, where it is dead." },
        leads = { type = "boolean", help = "Whether it is its squad's leader." },
        seat = { type = "text", help = "`gunner`, or `none`." },
      },
      draw = { shape = "arrow", color = "#e8e3d3", radius_m = 0.7, bar = "health" },
    },
    vehicle = {
      help = "A truck with a gun.",
      properties = { overturned = "boolean", manned = "boolean" },
      draw = { shape = "square", color = "#c9a85c", radius_m = 1.2 },
    },
  },
  events = {
    hit = "`source` has shot `target` for `amount`.",
    leader_died = "`source`, who led the squad of `target`, has died.",
  },
  operates = {
    move_to = { help = "Finds a way to a place, and walks it at `pace` metres a second.", args = walk },
    flee = { help = "Likewise, in a panic.", args = walk },
    search = { help = "Likewise, to look for someone.", args = walk },
    stumble = { help = "Takes a few steps in any direction.", args = { pace = "number" } },
    shoot = {
      help = "Aims, and fires once. It hits by chance, if the target is then in range and in the open.",
      args = { target = "entity", aim_s = "number", damage = "number", range_m = "number", accuracy = "number" },
    },
    look_around = "Turns on the spot.",
    bandage = "Gets some health back, in three seconds.",
    heave = "Pushes at the truck. It takes two at once to right it.",
    board = "Takes the truck's gun.",
    dismount = "Leaves it.",
  },
  signals = {
    equip = { help = "Says how much damage the soldier can take.", args = { vitality = "number" } },
    shout = { help = "A bark.", args = { line = "text" } },
  },
  metrics = {
    order_changes = "How often a squad moved on to another order.",
    flees = "How often a soldier fled.",
    searches = "How often one set out to search.",
    joint_behaviours = "How often a crew righted the truck.",
    red_losses = "How many attackers died.",
    blue_losses = "How many defenders died.",
  },
  scenery = {
    { from = { 0, 0 }, to = { 64, 36 }, color = "#1b201d" },
    { from = { 17, 0 }, to = { 18, 14 }, color = ROCK },
    { from = { 17, 22 }, to = { 18, 36 }, color = ROCK },
    { from = { 12, 13 }, to = { 13, 23 }, color = ROCK },
    { from = { 30, 16 }, to = { 31, 20 }, color = ROCK },
    { from = { 35, 9 }, to = { 36, 12 }, color = ROCK },
    { from = { 35, 24 }, to = { 36, 27 }, color = ROCK },
    { from = { 49, 8 }, to = { 50, 15 }, color = ROCK },
    { from = { 49, 21 }, to = { 50, 28 }, color = ROCK },
    { from = { 56, 15 }, to = { 59, 21 }, color = ROCK },
  },
  mods = { minds = { firefight = "graph" } },
}
