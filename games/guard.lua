-- A town gate, with a guard, a pack of wolves and a warlord, and the raiders who come for them.

local fighter = {
  monster = { type = "value", help = "Which rows of the rule table are its own." },
  faction = { type = "value", help = "Its side." },
  hp = { type = "number", help = "It is dead at 0 or less." },
  max_hp = "number",
  buffs = { type = "list", help = "The ids of its buffs." },
  state = { type = "value", help = "The id of what it is about." },
  casting = { type = "value", help = "The skill that it is casting, or 0." },
}

local optional_number = { type = "number", optional = true }

---@type Game
return {
  kinds = {
    monster = {
      help = "Whatever a rule table drives.",
      properties = fighter,
      draw = { shape = "arrow", color = "#ff8a7a", radius_m = 0.7, bar = "hp", bar_max = "max_hp" },
    },
    player = {
      help = "A raider.",
      properties = fighter,
      draw = { shape = "circle", color = "#f4f1e8", radius_m = 0.55, bar = "hp", bar_max = "max_hp" },
    },
    anything = { help = "An entity of any other kind.", properties = fighter },
  },
  events = { hit = "`source` has hit `target` for `amount`, with a `type`, an `element` and a `skill`." },
  operates = {
    cast = { help = "Uses a skill.", args = { skill = "value", level = "number", target = "entity" } },
    say = { help = "A bubble.", args = { line = "value" } },
    chat = { help = "A line in the chat box, and a bubble.", args = { line = "value" } },
    move = {
      help = "Moves in one of the game's ways, with regard to its target if it has one.",
      args = {
        type = "value",
        duration_ms = optional_number,
        loops = optional_number,
        gap_ms = optional_number,
        target = { type = "entity", optional = true },
      },
    },
    animate = { help = "Plays an animation.", args = { id = "value" } },
    emote = { help = "Shows an emote.", args = { id = "value" } },
    die = "Dies on the spot.",
    vanish = "Leaves the world.",
  },
  ids = {
    monster = { guard = 1, wolf = 201, warlord = 202, shaman = 203 },
    faction = { raiders = 1, town = 2 },
    skill = {
      slash = 8120,
      heavy_strike = 8121,
      forward_roll = 8122,
      howl = 8200,
      bite = 8201,
      snarl = 8202,
      frenzy = 8203,
      cleave = 8300,
      hurl = 8301,
      summon = 8302,
      quake = 8303,
      bulwark = 8304,
      hex = 8400,
      mend = 8401,
      sword = 7001,
      fireball = 7002,
      arrow = 7003,
    },
    buff = { frenzied = 301, shielded = 302 },
    state = { idle = 1, fighting = 2, fleeing = 3, stunned = 4 },
    move = { wander = 1, chase = 2, flee = 3, home = 4 },
    line = { challenge = 501, to_me = 502, alone = 503, kneel = 504, last_words = 505, yelp = 506 },
    animation = { cower = 601, roar = 602, rise = 603 },
    emote = { whimper = 701, bristle = 702, grunt = 703, cheer = 704 },
  },
  metrics = {
    damage_dealt = "The damage that monsters did.",
    casts = "How many skills monsters finished casting.",
    raiders_downed = "How often a raider went down.",
    monsters_killed = "How many monsters died.",
    calls_for_help = "How many howls there were.",
    flees = "How often a monster fled.",
    adds_summoned = "How many shamans the warlord called.",
    boss_fight_s = "The time for which the warlord was hurt and still alive.",
  },
  scenery = {
    { from = { -12, -22 }, to = { 44, 22 }, color = "#1a1e26" },
    { from = { -12, -22 }, to = { -3, 22 }, color = "#232733", label = "town" },
    { from = { -3, -3 }, to = { 44, 3 }, color = "#25241f", label = "road" },
    { from = { 12, -22 }, to = { 38, -7 }, color = "#17241c", label = "woods" },
    { from = { 14, 8 }, to = { 32, 21 }, color = "#2a1d1d", label = "camp" },
  },
  mods = { minds = { guard = "rules" } },
}
