-- What the fishing game offers. The shore is the x axis, from 0 to 80 m; the lake deepens along +z for 40 m.

local baits = { "worm", "spinner", "minnow" }

-- stylua: ignore
local fish_outline = {
  { 1.2, 0 }, { 0.8, 0.36 }, { 0.2, 0.48 }, { -0.7, 0.12 }, { -1.2, 0.5 }, { -1.05, 0 },
  { -1.2, -0.5 }, { -0.7, -0.12 }, { 0.2, -0.48 }, { 0.8, -0.36 },
}

---@type Game
return {
  kinds = {
    angler = {
      help = "Stands on the shore, and does one thing at a time.",
      draw = { shape = "arrow", color = "#f4f1e8", radius_m = 0.8 },
      properties = {
        bait = { type = "text", options = baits, help = "What is on the hook." },
        line = { type = "text", options = { "in", "out", "bite", "hooked" }, help = "How the line stands." },
        has_bite = { type = "boolean", help = "Whether a fish has the bait in its mouth, and waits to be struck." },
        drone_charges = { type = "number", help = "Flights left, of 3." },
        catches = { type = "number", help = "Fish landed so far." },
        big_fish = { type = "number", help = "How many of those weighed 5 kg or more." },
        total_kg = { type = "number", help = "What they all weigh." },
        lead_kg = { type = "number", help = "How far ahead of the best rival; negative when behind." },
      },
    },
    fish = {
      help = "The bigger it is, the rarer, deeper and warier.",
      draw = { outline = fish_outline, color = "#7fd1c7", radius_m = 0.55, size_by = "size_kg" },
      properties = { size_kg = { type = "number", help = "From 0.3 to 12.5." } },
    },
  },

  scenery = {
    { from = { 0, -5 }, to = { 80, 0 }, color = "#2c2f26", label = "shore" },
    { from = { 0, 0 }, to = { 80, 13 }, color = "#153340", label = "shallows" },
    { from = { 0, 13 }, to = { 80, 26 }, color = "#122a39" },
    { from = { 0, 26 }, to = { 80, 40 }, color = "#102231", label = "deep water" },
  },

  globals = {
    ["match.time_left_s"] = { type = "number", help = "Until the weigh-in." },
  },

  events = {
    sighting = "The target's drone has seen the source.",
    splash = "The source, a big fish, has broken the surface.",
    bite = "The source has taken the target's bait, and will hold it for 2.5 s.",
  },

  operates = {
    turn = {
      help = "Turns at 90° a second.",
      args = { heading_deg = { type = "number", help = "90 is straight out over the water." } },
    },
    walk = {
      help = "Walks along the shore at 2 m/s.",
      args = {
        to = { type = "position", help = "It heads for the nearest point of the shore to this." },
        within_m = { type = "number", optional = true, help = "It stops once it is this close." },
      },
    },
    fly_drone = {
      help = "Spends a charge to fly out and back. Sights the three heaviest fish within 18 m of where it turns.",
      args = { distance_m = { type = "number", help = "How far out, from 0 to 40." } },
    },
    change_bait = {
      help = "Takes 2 s, unless that bait is on already.",
      args = { bait = { type = "text", options = baits, help = "They suit fish of about 0.7, 2.2 and 8 kg." } },
    },
    cast = {
      help = "Throws the bait up to 34 m. The longer the cast, the wider it strays.",
      args = { at = { type = "position", help = "Where to aim." } },
    },
    wait = {
      help = "Waits for a bite.",
      args = { seconds = { type = "number", help = "It stops after this long, unless a fish is on its way." } },
    },
    strike = {
      help = "Sets the hook in a biting fish, or scares it off.",
      args = { delay_s = { type = "number", help = "The best pause is 0.4 s, and 0.1 s more for each kg." } },
    },
    reel = {
      help = "Brings a hooked fish in. Fails if it throws the hook or breaks the line.",
      args = { effort = { type = "number", help = "From 0 to 1. Harder is faster, and riskier with a heavy fish." } },
    },
  },

  metrics = {
    catches = "Fish landed.",
    total_kg = "What they weigh.",
    big_fish = "Fish of 5 kg or more landed.",
    big_fish_share = "The share of the catches that were big.",
    lost_fish = "Fish that bit and got away.",
    casts = "Casts made.",
    drone_uses = "Drone flights.",
    search_share = "The share of the match spent on Acts begun with no target.",
    plan_switches = "How often one plan gave way to a different one.",
    lead_kg = "How far ahead of the best rival; negative when behind.",
    won = "1 for a win, and otherwise 0.",
  },
  mods = { minds = { fishing = "utility" } },
}
